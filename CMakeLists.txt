cmake_minimum_required(VERSION 3.25)

include(cmake/choose_compiler.cmake)
project(spanwise VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Race-free, reproducible kernels for GPUs and CPUs")

include(cmake/options.cmake)
include(cmake/target_settings.cmake)
include(cmake/offload.cmake)

configure_file(cmake/config.hpp.in include/spanwise/config.hpp)

# The headers alone, for the object libraries that make up libspanwise.
add_library(spanwise_headers INTERFACE)
target_compile_features(spanwise_headers INTERFACE cxx_std_20)
target_include_directories(spanwise_headers INTERFACE
  "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/offload/include"
  "${PROJECT_BINARY_DIR}/include")

add_library(spanwise_core SHARED)
add_library(spanwise::core ALIAS spanwise_core)
set_target_properties(spanwise_core PROPERTIES
  OUTPUT_NAME spanwise VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_libraries(spanwise_core PUBLIC spanwise_headers)
spanwise_library_settings(spanwise_core)

add_library(spanwise INTERFACE)
add_library(spanwise::spanwise ALIAS spanwise)
target_link_libraries(spanwise INTERFACE spanwise_core spanwise_kernel_flags)

add_subdirectory(src/runtime)
add_subdirectory(offload)
if(SPANWISE_NATIVE)
  add_subdirectory(native/cpu)
endif()
if(SPANWISE_NATIVE AND SPANWISE_TARGET_NVIDIA)
  add_subdirectory(native/cuda)
  add_subdirectory(bench/tuner)
endif()
add_subdirectory(src/gemm)
include(src/interfaces/languages.cmake)
add_subdirectory(src/interfaces)

if(SPANWISE_BUILD_BENCH)
  add_subdirectory(bench)
endif()
if(SPANWISE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(SPANWISE_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
