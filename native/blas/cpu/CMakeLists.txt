# Each kernel file enables its own instructions, so none needs a flag.
add_library(spanwise_native_cpu OBJECT gemm.cpp gemm_plan.cpp gemm_generic.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(spanwise_native_cpu PRIVATE gemm_avx2.cpp gemm_avx512.cpp)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_sources(spanwise_native_cpu PRIVATE gemm_neon.cpp)
endif()
spanwise_library_settings(spanwise_native_cpu)

# The BLAS library has these kernels in every build.
if(SPANWISE_NATIVE)
  target_link_libraries(spanwise_core PRIVATE spanwise_native_cpu)
endif()
