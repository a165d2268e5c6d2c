// cuBLAS on the baselines' stream.
#pragma once

#include <cublas_v2.h>

#include "bench/baselines/gpu_runtime.hpp"

namespace bench::gpu {

inline void check_cublas(cublasStatus_t code) {
  if (code != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuBLAS failed: ") + cublasGetStatusString(code));
}

inline cublasHandle_t cublas_handle() {
  static const cublasHandle_t created = [] {
    cublasHandle_t handle = nullptr;
    check_cublas(cublasCreate(&handle));
    check_cublas(cublasSetStream(handle, stream()));
    return handle;
  }();
  return created;
}

}  // namespace bench::gpu
