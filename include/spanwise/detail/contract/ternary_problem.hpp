// A validated linear layer as its kernels see it, and the arithmetic that all of them share.
// A token is a row of x, and its levels are its values quantised to int8.
#pragma once

#include <spanwise/detail/contract/element_type.hpp>
#include <spanwise/detail/contract/ternary_layout.hpp>

namespace spanwise::ternary::detail {

using spanwise::detail::element_type;

/// Pointers are the device's, and strides count elements. m and n are positive.
struct linear_problem {
  std::int64_t m, n, k;

  const void* x;
  element_type x_type;
  std::int64_t x_stride;
  const float* x_scales;  ///< If x is i8.

  const std::uint32_t* codes;
  const float* row_scales;    ///< Padded to whole panels.
  const float* block_scales;  ///< By row, then block. Usually null.

  void* y;
  element_type y_type;
  std::int64_t y_stride;

  /// Whether x is what the products read: i8 rows of whole steps, aligned to 16 bytes.
  bool has_padded_levels() const {
    // Sound: only the address's low bits are used.
    return x_type == element_type::i8 && k % step_columns == 0 && x_stride >= k &&
           x_stride % 16 == 0 && reinterpret_cast<std::uintptr_t>(x) % 16 == 0;
  }

  /// The same product of such rows. Their padding may hold anything.
  linear_problem with_levels(const void* levels, const float* scales) const {
    linear_problem result = *this;
    result.x = levels;
    result.x_type = element_type::i8;
    result.x_stride = padded_columns(k);
    result.x_scales = scales;
    return result;
  }
};

/// The least magnitude that either quantiser divides by.
inline constexpr float magnitude_floor = 1e-5F;

/// Magnitudes are compared as these bits, by which NaN is the largest and so is never lost.
constexpr std::uint32_t magnitude_bits(float value) {
  return __builtin_bit_cast(std::uint32_t, value) & 0x7fff'ffff;
}

/// 0 for a row with an infinity, and NaN for one with a NaN. Either makes the row's outputs NaN.
constexpr float activation_scale(std::uint32_t largest_magnitude_bits) {
  const auto largest = __builtin_bit_cast(float, largest_magnitude_bits);
  return 127 / (largest < magnitude_floor ? magnitude_floor : largest);
}

/// For a value below 127.5 in magnitude, the low byte is the nearest integer, with ties to even.
constexpr std::uint32_t rounding_bits(float value) {
  return __builtin_bit_cast(std::uint32_t, value + 0x1.8p23F);  // The sum's last place is 1.
}

/// That integer, or 0 for NaN.
constexpr std::int8_t nearest_level(float value) {
  const std::uint32_t bits = rounding_bits(value);
  return static_cast<std::int8_t>(__builtin_isnan(value) ? 0 : bits);
}

constexpr float rescaled(float sum, float activation_scale, float weight_scale) {
  return sum / activation_scale * weight_scale;
}

}  // namespace spanwise::ternary::detail
