// AVX2 with FMA and F16C: a tile's sums take 12 of the 16 registers.
#pragma once

#include <immintrin.h>

#define SPANWISE_SIMD_TARGET __attribute__((target("avx2,fma,f16c")))
#include "native/blas/cpu/simd.hpp"

namespace spanwise::detail::cpu {

struct avx2 {
  static constexpr int vector_bytes = 32;
  static constexpr int tile_vectors = 2;

  SPANWISE_SIMD_INLINE __m256d fma(__m256d a, __m256d b, __m256d c) {
    return _mm256_fmadd_pd(a, b, c);
  }
  SPANWISE_SIMD_INLINE __m256 fma(__m256 a, __m256 b, __m256 c) { return _mm256_fmadd_ps(a, b, c); }

  SPANWISE_SIMD_INLINE __m256i first(int words) {
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(words), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
  }
  SPANWISE_SIMD_INLINE __m256 load_words(const void* from, int words) {
    return _mm256_or_ps(_mm256_maskload_ps(static_cast<const float*>(from), first(words)),
                        _mm256_castsi256_ps(~first(words)));
  }
  /// In pieces, since AMD's masked store takes longer than all three.
  SPANWISE_SIMD_INLINE void store_words(void* to, int words, __m256 values) {
    auto* next = static_cast<float*>(to);
    __m128 rest = _mm256_castps256_ps128(values);
    if ((words & 4) != 0) {
      _mm_storeu_ps(next, rest);
      next += 4, rest = _mm256_extractf128_ps(values, 1);
    }
    if ((words & 2) != 0) {
      std::memcpy(next, &rest, 8);
      next += 2, rest = _mm_movehl_ps(rest, rest);
    }
    if ((words & 1) != 0) std::memcpy(next, &rest, 4);
  }
  SPANWISE_SIMD_INLINE __m256 load_where(__m256 mask, const void* from) {
    return _mm256_maskload_ps(static_cast<const float*>(from), _mm256_castps_si256(mask));
  }

  SPANWISE_SIMD_INLINE __m256 load_f16(const f16* from) {
    __m128i narrow;
    std::memcpy(&narrow, from, sizeof narrow);
    return _mm256_cvtph_ps(narrow);
  }
  SPANWISE_SIMD_INLINE void store_f16(void* to, __m256 values) {
    const __m128i narrow = _mm256_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT);
    std::memcpy(to, &narrow, sizeof narrow);
  }
};

}  // namespace spanwise::detail::cpu
