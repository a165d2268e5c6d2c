// How packed weights lie in memory, on every back end.
//
// A weight t is the 2-bit code t + 1. Rows come in panels of 16, and a panel's columns in groups of
// 64. A group is 4 x 16 words of 32 bits: word (w, r) belongs to row r, and its field f of byte b
// holds column 16 f + 4 w + b. One shift and one mask thus give four adjacent weights as bytes, and
//   - a SIMD register holds the same four columns of adjacent rows, so no lanes are ever summed;
//   - a GPU thread's words are its operands for NVIDIA's and AMD's int8 matrix instructions.
// A step is the two groups that a kernel takes at a time. Rows are padded to whole panels and
// columns to whole steps, with weights of 0.
#pragma once

#include <cstdint>

#include <spanwise/detail/contract/rounding.hpp>

namespace spanwise::ternary::detail {

using spanwise::detail::divide_up, spanwise::detail::round_up;

inline constexpr int panel_rows = 16;
inline constexpr int group_columns = 64;
inline constexpr int step_columns = 2 * group_columns;
/// The columns that share a block scale.
inline constexpr int block_columns = 256;

inline constexpr std::uint32_t field_mask = 0x0303'0303;
inline constexpr std::uint32_t word_of_zeros = 0x5555'5555;

/// With more columns, a sum could overflow 32 bits.
inline constexpr std::int64_t max_columns = (std::int64_t{1} << 24) - 1;

/// The columns of a padded row. A panel has just as many words.
constexpr std::int64_t padded_columns(std::int64_t columns) {
  return round_up(columns, step_columns);
}

/// Which of its panel's words holds a weight.
constexpr std::int64_t word_of(std::int64_t row, std::int64_t column) {
  return column / group_columns * group_columns + column % 16 / 4 * panel_rows + row % panel_rows;
}

/// Where in that word the weight's two bits start.
constexpr int shift_of(std::int64_t column) {
  return static_cast<int>(column % 4 * 8 + column % group_columns / 16 * 2);
}

/// One field's four weights as signed bytes. The bias keeps each byte's borrow from the next.
constexpr std::uint32_t signed_weights(std::uint32_t word, int field) {
  return ((word >> 2 * field & field_mask) + 0x7f7f'7f7f) ^ 0x8080'8080;
}

}  // namespace spanwise::ternary::detail
