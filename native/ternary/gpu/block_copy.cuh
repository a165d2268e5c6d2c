// A copy from global to shared memory that runs on while the threads do other work.
#pragma once

#include "native/gpu/elements.cuh"
#include "native/ternary/gpu/linear.hpp"

#ifndef __HIP__
#include "native/gpu/nvidia/tma.cuh"
#endif

namespace spanwise::ternary::detail::gpu {

/// One copy for the whole thread block. TMA makes it where there is TMA, so that it does not
/// compete with the loads of an earlier kernel that is still running on this multiprocessor.
class block_copy {
 public:
  template <class Vector>
  __device__ block_copy(Vector* to, const Vector* from, int vectors) {
#if __CUDA_ARCH__ >= 900
    if (threadIdx.x != 0) return;
    const int bytes = vectors * static_cast<int>(sizeof(Vector));
    initialise_barrier(barrier(), 1);
    fence_for_tma();
    arrive_expecting(barrier(), bytes);
    start_bulk_copy(to, from, bytes, barrier());
#else
    for (int i = static_cast<int>(threadIdx.x); i < vectors; i += static_cast<int>(blockDim.x)) {
#if __CUDA_ARCH__ >= 800
      start_copy_of_16(to + i, from + i);
#else
      to[i] = from[i];
#endif
    }
#endif
  }

  /// Also synchronises the block.
  __device__ void finish() const {
#if __CUDA_ARCH__ >= 900
    block_barrier();
    wait_for_phase(barrier(), 0);
#elif __CUDA_ARCH__ >= 800
    wait_for_own_copies();
    block_barrier();
#else
    block_barrier();
#endif
  }

#if __CUDA_ARCH__ >= 900
 private:
  __device__ static shared_address barrier() {
    __shared__ std::uint64_t state;
    return address_of(&state);
  }
#endif
};

}  // namespace spanwise::ternary::detail::gpu
