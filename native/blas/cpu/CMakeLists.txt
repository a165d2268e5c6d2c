# Each kernel file enables its own instructions, so none needs a flag.
set(instruction_sets generic)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND instruction_sets avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(APPEND instruction_sets neon)
endif()

add_library(spanwise_native_cpu OBJECT gemm.cpp gemm_plan.cpp)
add_library(spanwise_native_cpu_blas OBJECT)
foreach(set IN LISTS instruction_sets)
  target_sources(spanwise_native_cpu PRIVATE gemm_${set}.cpp)
  target_sources(spanwise_native_cpu_blas PRIVATE blas_${set}.cpp)
endforeach()
if(SPANWISE_SANITIZER)  # It is the slowest to optimise, and seldom runs.
  set_source_files_properties(blas_generic.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
spanwise_library_settings(spanwise_native_cpu)
spanwise_library_settings(spanwise_native_cpu_blas)

# The BLAS library has these kernels in every build.
if(SPANWISE_NATIVE)
  target_link_libraries(spanwise_core PRIVATE spanwise_native_cpu spanwise_native_cpu_blas)
endif()
