// AVX-512 with VNNI: one instruction for four columns of a whole panel.
#include <immintrin.h>

#define SPANWISE_SIMD_TARGET __attribute__((target("avx512f,avx512bw,avx512vnni,avx2,fma,f16c")))
#include "native/ternary/cpu/product.hpp"

namespace spanwise::ternary::detail::cpu {
namespace {

struct avx512 {
  using words [[gnu::vector_size(64)]] = std::uint32_t;
  using partial = __m512i;
  static constexpr int tokens = 8, chains = 4;

  SPANWISE_SIMD_INLINE partial add(partial sums, words codes, words levels) {
    return _mm512_dpbusd_epi32(sums, __builtin_bit_cast(__m512i, codes),
                               __builtin_bit_cast(__m512i, levels));
  }
  SPANWISE_SIMD_INLINE words widened(partial sums) { return __builtin_bit_cast(words, sums); }
};

}  // namespace

constinit const kernel_set avx512_kernels = product<avx512>::kernels("ternary_avx512_vnni");

}  // namespace spanwise::ternary::detail::cpu
