// The two 16-bit floating-point formats only store values; widen them to float to compute. They are
// structs of spanwise's own because the compilers' types differ between host and device.
//
// Widening is exact. Narrowing rounds to nearest even, keeps subnormals and turns a NaN into a
// quiet NaN. Neither depends on the thread's floating-point mode.
#pragma once

#include <cstdint>

namespace spanwise {
namespace detail {

constexpr std::uint32_t bits_of(float value) { return __builtin_bit_cast(std::uint32_t, value); }
constexpr float float_from(std::uint32_t bits) { return __builtin_bit_cast(float, bits); }

inline constexpr std::uint32_t float_sign = 0x8000'0000;
inline constexpr std::uint32_t float_infinity = 0x7f80'0000;

/// value / 2^shift, rounded to nearest even.
constexpr std::uint32_t shift_to_nearest_even(std::uint32_t value, std::uint32_t shift) {
  return (value + (1U << (shift - 1)) - 1 + ((value >> shift) & 1)) >> shift;
}

constexpr std::uint16_t narrow_to_bf16(float value) {
  const std::uint32_t bits = bits_of(value);
  const bool is_nan = (bits & ~float_sign) > float_infinity;
  return static_cast<std::uint16_t>(is_nan ? (bits >> 16) | 0x40 : shift_to_nearest_even(bits, 16));
}

#if defined(__NVPTX__) || defined(__AMDGPU__)

// GPUs convert in one instruction.
constexpr std::uint16_t narrow_to_f16(float value) {
#ifdef __AMDGPU__
  // LLVM would fold a product into the conversion, and turn -0 into +0 (llvm/llvm-project#214544).
  if (!__builtin_is_constant_evaluated()) asm("" : "+v"(value));
#endif
  return __builtin_bit_cast(std::uint16_t, static_cast<_Float16>(value));
}
constexpr float widen_f16(std::uint16_t bits) {
  return static_cast<float>(__builtin_bit_cast(_Float16, bits));
}

#else

/// The difference of the two exponent biases, at the place of a float's exponent.
inline constexpr std::uint32_t f16_rebias = (127U - 15U) << 23;

constexpr std::uint32_t narrow_magnitude_to_f16(std::uint32_t magnitude) {
  if (magnitude > float_infinity) return 0x7e00 | ((magnitude >> 13) & 0x3ff);
  if (magnitude >= bits_of(0x1p16F)) return 0x7c00;
  if (magnitude >= bits_of(0x1p-14F)) return shift_to_nearest_even(magnitude - f16_rebias, 13);
  if (magnitude < bits_of(0x1p-25F)) return 0;
  return shift_to_nearest_even((magnitude & 0x7f'ffff) | 0x80'0000, 126 - (magnitude >> 23));
}

constexpr std::uint16_t narrow_to_f16(float value) {
  const std::uint32_t bits = bits_of(value);
  return static_cast<std::uint16_t>((bits & float_sign) >> 16 |
                                    narrow_magnitude_to_f16(bits & ~float_sign));
}

constexpr float widen_f16(std::uint16_t bits) {
  const std::uint32_t sign = (bits & 0x8000U) << 16;
  const std::uint32_t magnitude = bits & 0x7fffU;
  if (magnitude >= 0x7c00) return float_from(sign | float_infinity | magnitude << 13);
  if (magnitude >= 0x0400) return float_from(sign | ((magnitude << 13) + f16_rebias));
  return float_from(sign | bits_of(static_cast<float>(magnitude) * 0x1p-24F));
}

#endif

}  // namespace detail

/// This is bfloat16, the upper half of a float, with 8 exponent bits and 7 fraction bits.
struct bf16 {
  std::uint16_t bits;  ///< This is the bit pattern.

  /// Leaves the value unset, as for a float.
  bf16() = default;
  /// Rounds a float to nearest even.
  constexpr explicit bf16(float value) : bits(detail::narrow_to_bf16(value)) {}
  /// Widens the value exactly.
  constexpr explicit operator float() const {
    return detail::float_from(std::uint32_t{bits} << 16);
  }
  /// Returns the value with this bit pattern.
  static constexpr bf16 from_bits(std::uint16_t pattern) {
    return __builtin_bit_cast(bf16, pattern);
  }
};

/// This is IEEE 754 binary16, with 5 exponent bits and 10 fraction bits. Its largest value is
/// 65,504.
struct f16 {
  std::uint16_t bits;  ///< This is the bit pattern.

  /// Leaves the value unset, as for a float.
  f16() = default;
  /// Rounds a float to nearest even.
  constexpr explicit f16(float value) : bits(detail::narrow_to_f16(value)) {}
  /// Widens the value exactly.
  constexpr explicit operator float() const { return detail::widen_f16(bits); }
  /// Returns the value with this bit pattern.
  static constexpr f16 from_bits(std::uint16_t pattern) { return __builtin_bit_cast(f16, pattern); }
};

}  // namespace spanwise
