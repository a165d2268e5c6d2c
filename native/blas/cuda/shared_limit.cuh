// Opts a kernel in to its shared memory without a call to the driver on every launch.
#pragma once

#include <atomic>

#include "native/blas/cuda/gemm.hpp"
#include "native/gpu/platform.cuh"

namespace spanwise::detail::cuda {

/// `bytes` must be the same in every call for one kernel and GPU.
template <auto Kernel>
launch_error allow_shared_bytes_once(std::size_t bytes) {
  static std::atomic<std::uint64_t> allowed{0};  // A bit for each GPU.
  int device = 0;
  if (const launch_error error = error_of(cudaGetDevice(&device))) return error;
  const std::uint64_t bit = device < 64 ? std::uint64_t{1} << device : 0;
  if ((allowed & bit) != 0) return nullptr;
  const launch_error error = allow_shared_bytes(Kernel, bytes);
  if (error == nullptr) allowed |= bit;
  return error;
}

}  // namespace spanwise::detail::cuda
