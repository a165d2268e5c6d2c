add_library(spanwise_gemm OBJECT gemm.cpp validate.cpp)
spanwise_library_settings(spanwise_gemm)
target_link_libraries(spanwise_gemm PRIVATE spanwise_openmp)
set_target_properties(spanwise_gemm PROPERTIES UNITY_BUILD ON)

if(SPANWISE_NATIVE)
  target_sources(spanwise_gemm PRIVATE native_cpu.cpp)
  if(SPANWISE_TARGET_NVIDIA)
    target_sources(spanwise_gemm PRIVATE native_cuda.cpp)
    target_include_directories(spanwise_gemm SYSTEM PRIVATE "${SPANWISE_OFFLOAD_CUDA}/include")
  endif()
endif()

target_link_libraries(spanwise_core PRIVATE spanwise_gemm)
