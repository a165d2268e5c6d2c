// What CUDA and HIP spell differently. A "warp" here is 32 threads, so half of a wide wavefront.
#pragma once

#include <type_traits>

#include <spanwise/float16.hpp>

#include "native/ternary/gpu/linear.hpp"

#ifdef __HIP__
#include <hip/hip_runtime.h>
#else
#include "native/blas/cuda/launch.cuh"
#endif

namespace spanwise::ternary::detail::gpu {

inline constexpr int warp_size = 32;

struct launch_site {
  device_traits device;
  void* stream;
};

struct launch_shape {
  std::int64_t blocks;
  int threads;
  std::size_t scratch_bytes = 0;
};

inline constexpr const char* too_many_blocks = "the grid would have too many blocks";

#ifdef __HIP__

__device__ inline void wait_for_earlier_kernels() {}
__device__ inline void admit_next_kernel() {}
__device__ inline void prefetch_into_l2(const void*) {}
__device__ inline void compute_now(int&) {}

__device__ inline int exchange(int value, int lane_mask) {
  return __shfl_xor(value, lane_mask, warp_size);
}

/// Adds the products of four pairs of signed bytes to `sum`.
__device__ inline int dot_4(std::uint32_t left, std::uint32_t right, int sum) {
#if defined(__gfx906__) || defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx940__) || \
    defined(__gfx941__) || defined(__gfx942__) || defined(__gfx1030__)
  return __builtin_amdgcn_sdot4(static_cast<int>(left), static_cast<int>(right), sum, false);
#elif defined(__GFX11__) || defined(__GFX12__)
  return __builtin_amdgcn_sudot4(true, static_cast<int>(left), true, static_cast<int>(right), sum,
                                 false);
#else
  for (int shift = 0; shift < 32; shift += 8)
    sum += static_cast<std::int8_t>(left >> shift) * static_cast<std::int8_t>(right >> shift);
  return sum;
#endif
}

__device__ inline float widened(f16 value) { return static_cast<float>(value); }

/// Two values as `type`, which has 16 bits.
__device__ inline std::uint32_t narrowed(element_type type, float low, float high) {
  return type == element_type::bf16 ? bf16(low).bits | std::uint32_t{bf16(high).bits} << 16
                                    : f16(low).bits | std::uint32_t{f16(high).bits} << 16;
}

template <class... Parameters>
const char* launch(void (*kernel)(Parameters...), const launch_shape& shape,
                   const launch_site& site, Parameters... arguments) {
  if (shape.blocks * shape.threads >= std::int64_t{1} << 32) return too_many_blocks;
  void* addresses[] = {static_cast<void*>(&arguments)...};
  const auto stream = static_cast<hipStream_t>(site.stream);
  int callers_device = 0;
  hipError_t status = hipGetDevice(&callers_device);
  if (status == hipSuccess) status = hipSetDevice(site.device.number);
  if (status != hipSuccess) return hipGetErrorString(status);
  // Sound: HIP names a kernel by its host function's address, which it only looks up.
  status = hipLaunchKernel(reinterpret_cast<const void*>(kernel),
                           dim3(static_cast<unsigned>(shape.blocks)), dim3(shape.threads),
                           addresses, shape.scratch_bytes, stream);
  // On a queue without a stream, every launch blocks.
  if (status == hipSuccess && stream == nullptr) status = hipStreamSynchronize(stream);
  const hipError_t restored = hipSetDevice(callers_device);
  if (status == hipSuccess) status = restored;
  return status == hipSuccess ? nullptr : hipGetErrorString(status);
}

#else

namespace cuda = spanwise::detail::cuda;
using cuda::admit_next_kernel;
using cuda::wait_for_earlier_kernels;

__device__ inline void prefetch_into_l2(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// Keeps the compiler from putting a value's computation off until after a wait.
__device__ inline void compute_now(int& value) { asm volatile("" : "+r"(value)); }

__device__ inline int exchange(int value, int lane_mask) {
  return __shfl_xor_sync(~0U, value, lane_mask);
}

__device__ inline int dot_4(std::uint32_t left, std::uint32_t right, int sum) {
  return __dp4a(static_cast<int>(left), static_cast<int>(right), sum);
}

__device__ inline float widened(f16 value) {
  float result;
  asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(value.bits));
  return result;
}

__device__ inline std::uint32_t narrowed(element_type type, float low, float high) {
#if __CUDA_ARCH__ >= 800
  std::uint32_t pair;
  if (type == element_type::bf16) {
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  } else {
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  }
  return pair;
#else
  return type == element_type::bf16 ? bf16(low).bits | std::uint32_t{bf16(high).bits} << 16
                                    : f16(low).bits | std::uint32_t{f16(high).bits} << 16;
#endif
}

template <class... Parameters>
const char* launch(void (*kernel)(Parameters...), const launch_shape& shape,
                   const launch_site& site, const Parameters&... arguments) {
  if (shape.blocks > 1 << 30) return too_many_blocks;
  if (shape.scratch_bytes > 32 << 10)
    if (const cudaError_t refused =
            cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 static_cast<int>(shape.scratch_bytes)))
      return cudaGetErrorString(refused);
  cuda::launch_site where{};
  where.gpu.compute_capability = site.device.architecture;
  where.stream = static_cast<cudaStream_t>(site.stream);
  const cudaError_t status =
      cuda::launch(kernel, {shape.blocks, shape.threads, shape.scratch_bytes}, where, arguments...);
  return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

#endif

__device__ inline int largest_in_warp(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(~0U, value);
#else
  for (int mask = 1; mask < warp_size; mask *= 2) value = max(value, exchange(value, mask));
  return value;
#endif
}

__device__ inline float widened(float value) { return value; }
__device__ inline float widened(bf16 value) { return static_cast<float>(value); }

/// Sixteen bytes, which move in one instruction.
template <class T>
struct alignas(16) packet {
  static constexpr int size = 16 / sizeof(T);
  T values[size];
};

__device__ inline void store_output(const linear_problem& problem, std::int64_t token,
                                    std::int64_t row, float value) {
  const std::int64_t at = token * problem.y_stride + row;
  if (problem.y_type == element_type::f32) {
    static_cast<float*>(problem.y)[at] = value;
  } else {
    static_cast<std::uint16_t*>(problem.y)[at] =
        static_cast<std::uint16_t>(narrowed(problem.y_type, value, 0));
  }
}

}  // namespace spanwise::ternary::detail::gpu
