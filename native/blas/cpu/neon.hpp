// AArch64 NEON: a tile's sums take 24 of the 32 registers.
#pragma once

#include <arm_neon.h>

#define SPANWISE_SIMD_TARGET
#include "native/blas/cpu/simd.hpp"

namespace spanwise::detail::cpu {

struct neon {
  static constexpr int vector_bytes = 16;
  static constexpr int tile_vectors = 4;

  SPANWISE_SIMD_INLINE float64x2_t fma(float64x2_t a, float64x2_t b, float64x2_t c) {
    return vfmaq_f64(c, a, b);
  }
  SPANWISE_SIMD_INLINE float32x4_t fma(float32x4_t a, float32x4_t b, float32x4_t c) {
    return vfmaq_f32(c, a, b);
  }

  SPANWISE_SIMD_INLINE float32x4_t load_f16(const f16* from) {
    float16x4_t narrow;
    std::memcpy(&narrow, from, sizeof narrow);
    return vcvt_f32_f16(narrow);
  }
  SPANWISE_SIMD_INLINE void store_f16(void* to, float32x4_t values) {
    const float16x4_t narrow = vcvt_f16_f32(values);
    std::memcpy(to, &narrow, sizeof narrow);
  }
};

}  // namespace spanwise::detail::cpu
