// Any processor: 16-bit multiplications in the compiler's own vectors.
#define SPANWISE_SIMD_TARGET
#include "native/ternary/cpu/product.hpp"

namespace spanwise::ternary::detail::cpu {
namespace {

struct generic {
  using words [[gnu::vector_size(16)]] = std::uint32_t;
  using partial [[gnu::vector_size(16)]] = std::int16_t;
  static constexpr int tokens = 2, chains = 1;

  SPANWISE_SIMD_INLINE partial add(partial sums, words codes, words levels) {
    const auto pairs = __builtin_bit_cast(partial, codes),
               factors = __builtin_bit_cast(partial, levels);
    return sums + (pairs & 0xff) * (factors << 8 >> 8) + (pairs >> 8) * (factors >> 8);
  }
  SPANWISE_SIMD_INLINE words widened(partial sums) {
    using signed_words [[gnu::vector_size(16)]] = std::int32_t;
    const auto pairs = __builtin_bit_cast(signed_words, sums);
    return __builtin_bit_cast(words, (pairs << 16 >> 16) + (pairs >> 16));
  }
};

}  // namespace

constinit const kernel_set generic_kernels = product<generic>::kernels("ternary_generic");

}  // namespace spanwise::ternary::detail::cpu
