// Any processor, one lane at a time. Without a hardware fma it is slow, but the bits are the same.
#pragma once

#define SPANWISE_SIMD_TARGET
#include "native/blas/cpu/simd.hpp"

namespace spanwise::detail::cpu {

struct generic {
  static constexpr int vector_bytes = 16;
  static constexpr int tile_vectors = 1;
  using doubles = vector_of<double, 2>::type;
  using floats = vector_of<float, 4>::type;

  static doubles fma(doubles a, doubles b, doubles c) {
    for (int i = 0; i < 2; ++i) c[i] = __builtin_fma(a[i], b[i], c[i]);
    return c;
  }
  static floats fma(floats a, floats b, floats c) {
    for (int i = 0; i < 4; ++i) c[i] = __builtin_fmaf(a[i], b[i], c[i]);
    return c;
  }

  __attribute__((noinline)) static floats load_f16(const f16* from) {
    floats values{};
    for (int i = 0; i < 4; ++i) values[i] = static_cast<float>(from[i]);
    return values;
  }
  __attribute__((noinline)) static void store_f16(f16* to, floats values) {
    for (int i = 0; i < 4; ++i) to[i] = f16(values[i]);
  }
};

}  // namespace spanwise::detail::cpu
