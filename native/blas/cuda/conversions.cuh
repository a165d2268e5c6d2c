// From the inputs' type to that of the sums, and from there to C's.
#pragma once

#include "native/blas/cuda/gemm.hpp"
#include "native/gpu/elements.cuh"

namespace spanwise::detail {
namespace cuda {

// How the kernels hold bf16 and f16. They were tuned with these: given the library's structs,
// nvcc 13 compiles the epilogue to longer code, and assigns every kernel's registers anew.
enum class bf16_bits : std::uint16_t {};
enum class f16_bits : std::uint16_t {};

template <class T>
using held_t = std::conditional_t<std::is_same_v<T, bf16>, bf16_bits,
                                  std::conditional_t<std::is_same_v<T, f16>, f16_bits, T>>;

}  // namespace cuda

template <>
struct element_lookup<cuda::bf16_bits> : element_lookup<bf16> {};
template <>
struct element_lookup<cuda::f16_bits> : element_lookup<f16> {};

}  // namespace spanwise::detail

namespace spanwise::detail::cuda {

using native_gpu::widen;
__device__ inline float widen(bf16_bits x) {
  return __uint_as_float(static_cast<unsigned>(x) << 16);
}
__device__ inline float widen(f16_bits x) { return widen_half(static_cast<std::uint16_t>(x)); }

/// Widens 16-bit values that lie two to a word.
template <class T, int Words>
__device__ __forceinline__ vector<float, 2 * Words> widen_pairs(
    const vector<unsigned, Words>& words) {
  vector<float, 2 * Words> result;
#pragma unroll
  for (int i = 0; i < Words; ++i) {
    const unsigned pair = words.values[i];
    if constexpr (std::is_same_v<T, bf16_bits>) {  // One instruction a value instead of two.
      result.values[2 * i] = __uint_as_float(pair << 16);
      result.values[2 * i + 1] = __uint_as_float(pair & 0xffff0000);
    } else {
      asm("{ .reg .b16 low, high; mov.b32 {low, high}, %2;"
          "cvt.f32.f16 %0, low; cvt.f32.f16 %1, high; }"
          : "=f"(result.values[2 * i]), "=f"(result.values[2 * i + 1])
          : "r"(pair));
    }
  }
  return result;
}

template <int Count, class T>
__device__ __forceinline__ vector<float, Count> load_widened(const T* from) {
  if constexpr (sizeof(T) == 2 && Count > 1) {
    // Sound: callers pass a staged run that starts at a multiple of `Count`.
    const auto words = *reinterpret_cast<const vector<unsigned, Count / 2>*>(from);
    return widen_pairs<T>(words);
  } else {
    // Sound: the run is aligned likewise.
    const auto narrow = *reinterpret_cast<const vector<T, Count>*>(from);
    vector<float, Count> result;
#pragma unroll
    for (int i = 0; i < Count; ++i) result.values[i] = widen(narrow.values[i]);
    return result;
  }
}

/// Rounds to nearest even.
template <class T>
__device__ T narrow(arithmetic_t<T> x) {
  if constexpr (std::is_same_v<T, arithmetic_t<T>>) {
    return x;
  } else {
    std::uint16_t bits;
    if constexpr (std::is_same_v<T, f16_bits>) {
      asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    } else {
#if __CUDA_ARCH__ >= 800
      asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(x));
#else
      const unsigned wide = __float_as_uint(x);
      bits = isnan(x) ? 0x7fff : (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
#endif
    }
    return T{bits};
  }
}

/// Calls `body` with a value of the type that `type` names, among those that `Sum` rounds to.
template <class Sum, class Body>
__device__ __forceinline__ void with_output_type(element_type type, Body body) {
  if constexpr (std::is_same_v<Sum, float>) {
    if (type == element_type::bf16) return body(bf16_bits{});
    if (type == element_type::f16) return body(f16_bits{});
  }
  body(Sum{});
}

}  // namespace spanwise::detail::cuda
