# Builds the examples of an earlier release, with their own CMake files, against the package.
cmake_minimum_required(VERSION 3.25)
project(released C CXX Fortran)
enable_testing()

find_package(spanwise REQUIRED OPTIONAL_COMPONENTS mpi)
if(TARGET spanwise::ternary)
  set(SPANWISE_TERNARY ON)
endif()

# That release's build defined these for its examples.
function(spanwise_common_settings target)
  target_include_directories(${target} PRIVATE "${RELEASE}")
endfunction()
function(spanwise_program_settings target)
  spanwise_common_settings(${target})
endfunction()

add_subdirectory("${RELEASE}/examples" examples)
