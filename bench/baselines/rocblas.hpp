// rocBLAS on the baselines' stream.
#pragma once

#include <rocblas/rocblas.h>

#include "bench/baselines/gpu_runtime.hpp"

namespace bench::gpu {

inline void check_rocblas(rocblas_status code) {
  if (code != rocblas_status_success)
    throw std::runtime_error(std::string("rocBLAS failed: ") + rocblas_status_to_string(code));
}

inline rocblas_handle shared_rocblas_handle() {
  static rocblas_handle created = [] {
    rocblas_handle handle = nullptr;
    check_rocblas(rocblas_create_handle(&handle));
    check_rocblas(rocblas_set_stream(handle, stream()));
    return handle;
  }();
  return created;
}

}  // namespace bench::gpu
