# Calls compiled routines, with a compiler that need not be the package's. ALSO asks for more.
cmake_minimum_required(VERSION 3.25)
project(core_only LANGUAGES ${LANGUAGE})

find_package(spanwise ${VERSION} REQUIRED COMPONENTS ${COMPONENTS})
add_executable(product "${SOURCE}")
target_link_libraries(product PRIVATE spanwise::core ${ALSO})
