// NEON with the dot products of Armv8.2.
#include <arm_neon.h>

#define SPANWISE_SIMD_TARGET __attribute__((target("arch=armv8.2-a+dotprod")))
#include "native/ternary/cpu/product.hpp"

namespace spanwise::ternary::detail::cpu {
namespace {

struct neon {
  using words [[gnu::vector_size(16)]] = std::uint32_t;
  using partial = int32x4_t;
  static constexpr int tokens = 4, chains = 2;

  SPANWISE_SIMD_INLINE partial add(partial sums, words codes, words levels) {
    return vdotq_s32(sums, __builtin_bit_cast(int8x16_t, codes),
                     __builtin_bit_cast(int8x16_t, levels));
  }
  SPANWISE_SIMD_INLINE words widened(partial sums) { return __builtin_bit_cast(words, sums); }
};

}  // namespace

constinit const kernel_set neon_kernels = product<neon>::kernels("ternary_neon_dot");

}  // namespace spanwise::ternary::detail::cpu
