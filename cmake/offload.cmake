# Three interface targets, each with the one before it:
#   spanwise_openmp         host OpenMP
#   spanwise_offload_flags  ordinary target regions for SPANWISE_TARGET
#   spanwise_kernel_flags   what a source with `launch` in it needs

function(spanwise_add_flags target)
  cmake_parse_arguments(PARSE_ARGV 1 flags "" "" "BOTH;COMPILE;LINK")
  foreach(flag IN LISTS flags_BOTH flags_COMPILE)
    target_compile_options(${target} INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${flag}>")
  endforeach()
  foreach(flag IN LISTS flags_BOTH flags_LINK)
    string(REPLACE "," "$<COMMA>" flag "${flag}")
    target_link_options(${target} INTERFACE "$<$<LINK_LANGUAGE:CXX>:${flag}>")
  endforeach()
endfunction()

add_library(spanwise_openmp INTERFACE)
add_library(spanwise_offload_flags INTERFACE)
add_library(spanwise_kernel_flags INTERFACE)
target_link_libraries(spanwise_offload_flags INTERFACE spanwise_openmp)
target_link_libraries(spanwise_kernel_flags INTERFACE spanwise_offload_flags)

spanwise_add_flags(spanwise_openmp BOTH -fopenmp)
spanwise_add_flags(spanwise_kernel_flags COMPILE -ffp-contract=off)

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  file(REAL_PATH "${CMAKE_CXX_COMPILER}" spanwise_llvm_dir)
  cmake_path(GET spanwise_llvm_dir PARENT_PATH spanwise_llvm_dir)
  cmake_path(GET spanwise_llvm_dir PARENT_PATH spanwise_llvm_dir)
  file(GLOB spanwise_llvm_triple_dirs "${spanwise_llvm_dir}/lib/*-linux-gnu")
  find_library(SPANWISE_LIBOMP omp HINTS "${spanwise_llvm_dir}/lib" ${spanwise_llvm_triple_dirs})
  if(NOT SPANWISE_LIBOMP)
    message(FATAL_ERROR "${CMAKE_CXX_COMPILER} has no OpenMP runtime; on Debian install libomp-19-dev.")
  endif()
  cmake_path(GET SPANWISE_LIBOMP PARENT_PATH spanwise_llvm_libdir)
  spanwise_add_flags(spanwise_openmp
    LINK "-L${spanwise_llvm_libdir}" "-Wl,-rpath,${spanwise_llvm_libdir}")
endif()

if(NOT SPANWISE_TARGET_CPU)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 19)
    message(FATAL_ERROR
      "SPANWISE_TARGET=${SPANWISE_TARGET} needs Clang 19 or later, but the compiler is "
      "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Run scripts/run, or set CXX and "
      "configure a fresh build folder.")
  endif()
  # src/runtime/offload_hooks.cpp takes these calls.
  spanwise_add_flags(spanwise_kernel_flags LINK
    "-Wl,--wrap=__tgt_register_lib,--wrap=__tgt_unregister_lib,--wrap=__tgt_target_kernel")
  target_compile_definitions(spanwise_kernel_flags INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:SPANWISE_KERNEL_SALT=\"$<TARGET_PROPERTY:NAME>\">")
endif()

if(SPANWISE_TARGET_EMULATED)
  spanwise_add_flags(spanwise_offload_flags
    BOTH "-fopenmp-targets=${CMAKE_SYSTEM_PROCESSOR}-pc-linux-gnu")
elseif(NOT SPANWISE_TARGET_CPU)
  include(cmake/${SPANWISE_TARGET}.cmake)
  foreach(arch IN LISTS SPANWISE_ARCH)
    spanwise_add_flags(spanwise_offload_flags BOTH --offload-arch=${arch})
  endforeach()
  # LLVM 19 crashes or fails when it links device code unoptimised, as a Debug build would.
  spanwise_add_flags(spanwise_offload_flags BOTH -foffload-lto LINK -O3)
  spanwise_add_flags(spanwise_kernel_flags COMPILE -fopenmp-cuda-mode)
  target_include_directories(spanwise_offload_flags INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:${PROJECT_SOURCE_DIR}/offload/compat>")
endif()

list(JOIN SPANWISE_ARCH " " spanwise_arch_text)
