// Launches a kernel so that its start overlaps the end of the one before it.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <atomic>

#include "native/blas/cuda/kernel.hpp"

namespace spanwise::detail::cuda {

inline constexpr int warp_size = 32;

// The planner never picks a kernel that the GPU cannot run, so elsewhere its body is a trap.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
inline constexpr bool compiling_for_hopper = true;
#else
inline constexpr bool compiling_for_hopper = false;
#endif
#if __CUDA_ARCH__ >= 800
inline constexpr bool compiling_for_sm_80_or_later = true;
#else
inline constexpr bool compiling_for_sm_80_or_later = false;
#endif

struct launch_shape {
  std::int64_t blocks;
  int threads;
  std::size_t scratch_bytes = 0;
  int cluster_size = 1;
};

__device__ inline int this_thread() { return static_cast<int>(threadIdx.x); }
__device__ inline int this_lane() { return static_cast<int>(threadIdx.x % warp_size); }

/// Every thread calls this before it first touches global memory.
__device__ inline void wait_for_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// Lets the next kernel's blocks start wherever there is room. Beside blocks that leave some, the
/// newcomers may settle unevenly.
__device__ inline void admit_next_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/// Lets a kernel ask for more than 48 KiB of shared memory. The driver is told once for each GPU.
template <auto Kernel>
cudaError_t allow_scratch(std::size_t bytes) {
  static std::atomic<std::uint64_t> told{0};
  int device = 0;
  if (const cudaError_t status = cudaGetDevice(&device)) return status;
  const std::uint64_t bit = device < 64 ? std::uint64_t{1} << device : 0;
  if ((told & bit) != 0) return cudaSuccess;
  const cudaError_t status = cudaFuncSetAttribute(
      Kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes));
  if (status == cudaSuccess) told |= bit;
  return status;
}

/// The grid may get fewer blocks than asked for, so the kernel must loop over its work.
template <class... Parameters>
cudaError_t launch(void (*kernel)(Parameters...), const launch_shape& shape,
                   const launch_site& site, const Parameters&... arguments) {
  constexpr std::int64_t max_blocks = 1 << 30;
  cudaLaunchAttribute attributes[2]{};
  attributes[0].id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attributes[0].val.programmaticStreamSerializationAllowed = 1;
  attributes[1].id = cudaLaunchAttributeClusterDimension;
  attributes[1].val.clusterDim = {static_cast<unsigned>(shape.cluster_size), 1, 1};

  cudaLaunchConfig_t config{};
  config.gridDim = static_cast<unsigned>(std::min(shape.blocks, max_blocks));
  config.blockDim = shape.threads;
  config.dynamicSmemBytes = shape.scratch_bytes;
  config.stream = site.stream;
  config.attrs = attributes;
  config.numAttrs = site.gpu.compute_capability < 90 ? 0 : shape.cluster_size == 1 ? 1 : 2;
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

}  // namespace spanwise::detail::cuda
