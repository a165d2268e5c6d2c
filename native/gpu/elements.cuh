// Vectors of elements on a GPU, and the conversions that have an instruction of their own.
#pragma once

#include <cstdint>
#include <type_traits>

#include <spanwise/detail/operations/element_table.hpp>

#include "native/gpu/platform.cuh"

namespace spanwise::detail::native_gpu {

/// Adjacent values that move in one instruction.
template <class T, int Count>
struct alignas(sizeof(T) * Count) vector {
  static constexpr int size = Count;
  T values[Count];
};

template <class T>
using full_vector = vector<T, vector_bytes / sizeof(T)>;

__device__ inline float widen_half(std::uint16_t bits) {
#ifdef __HIP__
  return widen_f16(bits);
#else
  float result;
  asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(bits));
  return result;
#endif
}

__device__ inline double widen(double x) { return x; }
__device__ inline float widen(float x) { return x; }
__device__ inline float widen(bf16 x) { return static_cast<float>(x); }
__device__ inline float widen(f16 x) { return widen_half(x.bits); }

/// Two values as 16-bit ones, the first in the low half of the word.
template <class T>
__device__ std::uint32_t narrow_pair(float low, float high) {
#if __CUDA_ARCH__ >= 800
  std::uint32_t pair;
  if constexpr (element_type_of<T> == element_type::bf16) {
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  } else {
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  }
  return pair;
#else
  return T(low).bits | std::uint32_t{T(high).bits} << 16;
#endif
}

}  // namespace spanwise::detail::native_gpu
