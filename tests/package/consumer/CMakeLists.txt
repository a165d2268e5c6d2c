# A project such as our users have: three languages, old policies, and kernels in every kind of target.
cmake_minimum_required(VERSION 3.16)
project(consumer C CXX Fortran)

if(FORM STREQUAL "installed")
  find_package(spanwise 0.1 REQUIRED)
elseif(FORM STREQUAL "fetched")
  include(FetchContent)
  FetchContent_Declare(spanwise GIT_REPOSITORY "${SOURCE}" GIT_TAG "${COMMIT}")
  FetchContent_MakeAvailable(spanwise)
else()
  add_subdirectory("${SOURCE}" spanwise)
endif()

set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_library(callee STATIC callee.cpp)
target_link_libraries(callee PRIVATE spanwise::spanwise)
add_library(scan STATIC scan.cpp)
target_link_libraries(scan PRIVATE callee spanwise::spanwise)
target_precompile_headers(scan PRIVATE <vector> <spanwise/scan.hpp>)
add_library(own_regions STATIC own_regions.cpp)
target_link_libraries(own_regions PRIVATE spanwise::offload)

add_executable(archives archives.c)
target_link_libraries(archives PRIVATE scan own_regions)

foreach(step IN ITEMS 1 2)
  add_library(plugin${step} SHARED chain.cpp)
  target_compile_definitions(plugin${step} PRIVATE STEP=${step} CHAIN=chain)
  target_link_libraries(plugin${step} PRIVATE scan spanwise::spanwise)
  # A library cannot be closed once another uses its copy of a template.
  target_link_options(plugin${step} PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/plugin.map")
endforeach()

add_executable(plugins plugins.c)
target_link_libraries(plugins PRIVATE ${CMAKE_DL_LIBS})

add_executable(mixed mixed.f90 products.c chain.cpp)
target_compile_definitions(mixed PRIVATE STEP=3 CHAIN=own_chain)
target_link_libraries(mixed PRIVATE scan plugin1 spanwise::spanwise spanwise::fortran)
set_target_properties(mixed PROPERTIES LINKER_LANGUAGE Fortran)

# A library that passes spanwise on must be able to have a package of its own.
install(TARGETS callee EXPORT consumer DESTINATION lib)
install(EXPORT consumer DESTINATION lib/cmake/consumer)
