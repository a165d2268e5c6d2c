// AVX2 sums pairs of products in 16 bits. A step adds 32 of at most 512, so they cannot wrap.
#include <immintrin.h>

#define SPANWISE_SIMD_TARGET __attribute__((target("avx2,fma,f16c")))
#include "native/ternary/cpu/product.hpp"

namespace spanwise::ternary::detail::cpu {
namespace {

struct avx2 {
  using words [[gnu::vector_size(32)]] = std::uint32_t;
  using partial = __m256i;
  static constexpr int tokens = 4, chains = 1;

  SPANWISE_SIMD_INLINE partial add(partial sums, words codes, words levels) {
    return _mm256_add_epi16(sums, _mm256_maddubs_epi16(__builtin_bit_cast(__m256i, codes),
                                                       __builtin_bit_cast(__m256i, levels)));
  }
  SPANWISE_SIMD_INLINE words widened(partial sums) {
    return __builtin_bit_cast(words, _mm256_madd_epi16(sums, _mm256_set1_epi16(1)));
  }
};

}  // namespace

constinit const kernel_set avx2_kernels = product<avx2>::kernels("ternary_avx2");

}  // namespace spanwise::ternary::detail::cpu
