# Built only on request. It needs no OpenMP runtime, so it can be copied to a machine without Clang.
add_executable(spanwise-tuner EXCLUDE_FROM_ALL
  candidates.cu fit.cpp main.cpp measure.cu tuning_case.cpp)
spanwise_common_settings(spanwise-tuner)
spanwise_cuda_kernel_settings(spanwise-tuner)
target_link_libraries(spanwise-tuner PRIVATE spanwise_headers spanwise_native_cuda CUDA::cublas)
