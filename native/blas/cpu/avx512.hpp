// AVX-512F: a tile's sums take 24 of the 32 registers.
#pragma once

#include <immintrin.h>

#define SPANWISE_SIMD_TARGET __attribute__((target("avx512f,avx2,fma,f16c")))
#include "native/blas/cpu/simd.hpp"

namespace spanwise::detail::cpu {

struct avx512 {
  static constexpr int vector_bytes = 64;
  static constexpr int tile_vectors = 4;

  SPANWISE_SIMD_INLINE __m512d fma(__m512d a, __m512d b, __m512d c) {
    return _mm512_fmadd_pd(a, b, c);
  }
  SPANWISE_SIMD_INLINE __m512 fma(__m512 a, __m512 b, __m512 c) { return _mm512_fmadd_ps(a, b, c); }

  SPANWISE_SIMD_INLINE __mmask16 first(int words) {
    return static_cast<__mmask16>((1U << words) - 1);
  }
  SPANWISE_SIMD_INLINE __m512 load_words(const void* from, int words) {
    return _mm512_mask_loadu_ps(_mm512_castsi512_ps(_mm512_set1_epi32(-1)), first(words), from);
  }
  SPANWISE_SIMD_INLINE void store_words(void* to, int words, __m512 values) {
    _mm512_mask_storeu_ps(to, first(words), values);
  }
  SPANWISE_SIMD_INLINE __m512 load_where(__m512 mask, const void* from) {
    const __m512i words = _mm512_castps_si512(mask);
    return _mm512_maskz_loadu_ps(_mm512_test_epi32_mask(words, words), from);
  }

  // The unmasked conversions make GCC 12 warn about its own header.
  static constexpr __mmask16 all_lanes = 0xffff;
  SPANWISE_SIMD_INLINE __m512 load_f16(const f16* from) {
    __m256i narrow;
    std::memcpy(&narrow, from, sizeof narrow);
    return _mm512_maskz_cvtph_ps(all_lanes, narrow);
  }
  SPANWISE_SIMD_INLINE void store_f16(void* to, __m512 values) {
    const __m256i narrow = _mm512_maskz_cvtps_ph(all_lanes, values, _MM_FROUND_TO_NEAREST_INT);
    std::memcpy(to, &narrow, sizeof narrow);
  }
};

}  // namespace spanwise::detail::cpu
