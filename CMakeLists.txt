cmake_minimum_required(VERSION 3.25)

include(cmake/choose_compiler.cmake)
project(spanwise VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Race-free, reproducible kernels for GPUs and CPUs")

include(GNUInstallDirs)
include(cmake/options.cmake)
include(cmake/sanitize.cmake)
include(cmake/target_settings.cmake)
include(cmake/offload.cmake)

configure_file(cmake/config.hpp.in include/spanwise/config.hpp)

# The headers alone, for the object libraries that make up libspanwise.
add_library(spanwise_headers INTERFACE)
target_compile_features(spanwise_headers INTERFACE cxx_std_20)
target_include_directories(spanwise_headers INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/offload/include>"
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

add_library(spanwise_core SHARED)
add_library(spanwise::core ALIAS spanwise_core)
set_target_properties(spanwise_core PROPERTIES
  OUTPUT_NAME spanwise VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_libraries(spanwise_core PUBLIC spanwise_headers)
# It holds the process's devices and OpenMP's threads, which must outlive a plug-in that loaded it.
target_link_options(spanwise_core PRIVATE LINKER:-z,nodelete)
spanwise_library_settings(spanwise_core)

# The package makes the flags anew, for the compiler of the project that finds it.
add_library(spanwise INTERFACE)
add_library(spanwise::spanwise ALIAS spanwise)
target_link_libraries(spanwise INTERFACE spanwise_core
  $<BUILD_INTERFACE:spanwise_kernel_flags> $<INSTALL_INTERFACE:spanwise::kernel_flags>)

add_library(spanwise_offload INTERFACE)
add_library(spanwise::offload ALIAS spanwise_offload)
target_link_libraries(spanwise_offload INTERFACE spanwise_core
  $<BUILD_INTERFACE:spanwise_offload_flags> $<INSTALL_INTERFACE:spanwise::offload_flags>)

# Only headers, so that one package serves every MPI.
add_library(spanwise_mpi INTERFACE)
add_library(spanwise::mpi ALIAS spanwise_mpi)
target_link_libraries(spanwise_mpi INTERFACE spanwise MPI::MPI_CXX)
if(SPANWISE_MPI)
  find_package(MPI QUIET COMPONENTS CXX)
endif()

add_subdirectory(src/runtime)
add_subdirectory(src/backends)
add_subdirectory(offload)
add_subdirectory(native)
if(TARGET spanwise_native_cuda AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(bench/tuner)
endif()
add_subdirectory(src/operations)
include(src/interfaces/languages.cmake)
add_subdirectory(src/interfaces)

if(SPANWISE_INSTALL)
  include(cmake/install.cmake)
endif()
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
