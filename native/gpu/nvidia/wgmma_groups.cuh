// Hopper's wgmma instructions run asynchronously, and are waited for in groups.
#pragma once

#include "native/gpu/platform.cuh"

namespace spanwise::detail::native_gpu {

__device__ inline void begin_wgmma_group() {
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ inline void end_wgmma_group() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

/// Returns when only the latest `Pending` groups may still be running.
template <int Pending>
__device__ void wait_for_wgmma_groups() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
}

}  // namespace spanwise::detail::native_gpu
