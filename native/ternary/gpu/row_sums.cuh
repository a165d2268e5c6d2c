// 4-way dot products. One load of a warp is a whole step of a panel, and gives each thread one word
// of four adjacent rows.
#pragma once

#include "native/gpu/elements.cuh"
#include "native/ternary/gpu/linear.hpp"

namespace spanwise::ternary::detail::gpu {

using four_rows = full_vector<std::uint32_t>;

/// One thread's sums for one token.
class row_sums {
 public:
  /// `levels` are the four words that meet the four fields.
  __device__ __forceinline__ void add(const four_rows& codes, const std::uint32_t (&levels)[4]) {
#pragma unroll
    for (int row = 0; row < 4; ++row) {
      const std::uint32_t low = codes.values[row], high = low >> 4;
      even_[row] = dot_4(low & field_mask, levels[0], even_[row]);
      odd_[row] = dot_4(low & field_mask << 2, levels[1], odd_[row]);
      even_[row] = dot_4(high & field_mask, levels[2], even_[row]);
      odd_[row] = dot_4(high & field_mask << 2, levels[3], odd_[row]);
    }
    for (const std::uint32_t word : levels) levels_ = dot_4(0x0101'0101, word, levels_);
  }

  /// The warp's total for row `4 * (lane % 4) + lane / 8`. Each shuffle halves the rows held.
  __device__ __forceinline__ int warp_total(unsigned lane) const {
    const auto merge = [lane](int first, int second, int mask) {
      const bool keeps_second = (lane & mask) != 0;
      return (keeps_second ? second : first) + shuffle_xor(keeps_second ? first : second, mask);
    };
    const int half = merge(merge(own(0), own(2), 16), merge(own(1), own(3), 16), 8);
    return half + shuffle_xor(half, 4);
  }

 private:
  __device__ int own(int row) const { return even_[row] + (odd_[row] >> 2) - levels_; }

  int even_[4] = {};
  int odd_[4] = {};  ///< Four times too large, which saves two shifts of each word.
  int levels_ = 0;   ///< What storing t + 1 adds to every row.
};

}  // namespace spanwise::ternary::detail::gpu
