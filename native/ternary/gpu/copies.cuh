// Copies from global to shared memory that run on while the threads do other work.
#pragma once

#include "native/ternary/gpu/platform.cuh"

#ifndef __HIP__
#include "native/blas/cuda/copy_engine.cuh"
#endif

namespace spanwise::ternary::detail::gpu {

#ifndef __HIP__

/// From sm_80 on.
__device__ inline void start_copy_of_16(void* to, const void* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(cuda::address_of(to)), "l"(from)
               : "memory");
}

__device__ inline void initialise_barrier(cuda::shared_address barrier, int arrivals) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals) : "memory");
}

/// From sm_90 on. `barrier` must expect the bytes, which are a multiple of 16.
__device__ inline void start_bulk_copy(void* to, const void* from, int bytes,
                                       cuda::shared_address barrier) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
          "r"(cuda::address_of(to)),
      "l"(from), "r"(bytes), "r"(barrier)
      : "memory");
}

#endif

/// One copy for the whole block. The copy engine makes it where there is one, which leaves the
/// path of ordinary loads to the kernel that is still running on this multiprocessor.
class block_copy {
 public:
  template <class T>
  __device__ block_copy(packet<T>* to, const packet<T>* from, int packets) {
#if __CUDA_ARCH__ >= 900
    if (threadIdx.x != 0) return;
    const int bytes = packets * static_cast<int>(sizeof(packet<T>));
    initialise_barrier(barrier(), 1);
    cuda::publish_to_copy_engine();
    cuda::arrive_expecting(barrier(), bytes);
    start_bulk_copy(to, from, bytes, barrier());
#else
    for (int i = static_cast<int>(threadIdx.x); i < packets; i += static_cast<int>(blockDim.x)) {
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
    __syncthreads();
    cuda::wait_for_phase(barrier(), 0);
#elif __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
    __syncthreads();
#else
    __syncthreads();
#endif
  }

#if __CUDA_ARCH__ >= 900
 private:
  __device__ static cuda::shared_address barrier() {
    __shared__ std::uint64_t state;
    return cuda::address_of(&state);
  }
#endif
};

}  // namespace spanwise::ternary::detail::gpu
