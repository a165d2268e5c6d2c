// The exactly specified operations that the math functions are built from.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <spanwise/detail/contract/ieee_flags.hpp>

namespace spanwise::detail::math {

SPANWISE_DETAIL_INLINE inline float fma(float a, float b, float c) {
  return __builtin_fmaf(a, b, c);
}
SPANWISE_DETAIL_INLINE inline double fma(double a, double b, double c) {
  return __builtin_fma(a, b, c);
}
SPANWISE_DETAIL_INLINE inline float abs(float x) { return __builtin_fabsf(x); }
SPANWISE_DETAIL_INLINE inline double abs(double x) { return __builtin_fabs(x); }
SPANWISE_DETAIL_INLINE inline float sqrt(float x) { return __builtin_sqrtf(x); }
SPANWISE_DETAIL_INLINE inline double sqrt(double x) { return __builtin_sqrt(x); }
SPANWISE_DETAIL_INLINE inline bool is_whole(float x) { return __builtin_truncf(x) == x; }
SPANWISE_DETAIL_INLINE inline bool is_whole(double x) { return __builtin_trunc(x) == x; }

/// By Horner's rule, with the constant term first.
template <class T, class... Higher>
SPANWISE_DETAIL_INLINE inline T polynomial([[maybe_unused]] T x, T lowest, Higher... higher) {
  if constexpr (sizeof...(Higher) == 0) {
    return lowest;
  } else {
    return fma(polynomial(x, higher...), x, lowest);
  }
}

template <class T>
struct format {
  using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

  static constexpr int width = 8 * sizeof(T);
  static constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
  static constexpr T infinity = std::numeric_limits<T>::infinity();
  static constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();
  /// Adding this rounds a small number to an integer, which the sum's low bits then hold.
  static constexpr T rounder = T(bits{3} << (fraction_bits - 1));
};

template <class T>
SPANWISE_DETAIL_INLINE constexpr auto bits_of(T x) {
  return std::bit_cast<typename format<T>::bits>(x);
}

/// The 32 bits that have the sign and the exponent. A GPU's integers are no wider.
template <class T>
SPANWISE_DETAIL_INLINE constexpr std::uint32_t top_word(T x) {
  return static_cast<std::uint32_t>(bits_of(x) >> (format<T>::width - 32));
}

template <class T>
SPANWISE_DETAIL_INLINE constexpr T with_top_word(T x, std::uint32_t word) {
  using bits = typename format<T>::bits;
  constexpr int below = format<T>::width - 32;
  return std::bit_cast<T>(bits{word} << below | (bits_of(x) & ((bits{1} << below) - 1)));
}

/// Where the exponent starts in the top word.
template <class T>
inline constexpr int exponent_shift = format<T>::fraction_bits - (format<T>::width - 32);

/// x 2^`exponent`, if both that and x are normal. The exponent may be negative, modulo 2^32.
template <class T>
SPANWISE_DETAIL_INLINE constexpr T with_exponent_added(T x, std::uint32_t exponent) {
  return with_top_word(x, top_word(x) + (exponent << exponent_shift<T>));
}

template <class T>
SPANWISE_DETAIL_INLINE constexpr bool is_positive_normal(T x) {
  constexpr std::uint32_t lowest = top_word(std::numeric_limits<T>::min());
  return top_word(x) - lowest < top_word(format<T>::infinity) - lowest;
}

// Linking with -ffast-math makes the host's arithmetic take subnormal numbers for zero. These get
// at them by their bits instead.

template <class T>
SPANWISE_DETAIL_INLINE constexpr bool is_zero_or_subnormal(T x) {
  return (top_word(x) & top_word(format<T>::infinity)) == 0;
}

/// The least normal number, times 2^64.
template <class T>
inline constexpr T raised_least_normal = std::numeric_limits<T>::min() * T(0x1p64);

/// x 2^64, for x from +0 to below the least normal number.
template <class T>
SPANWISE_DETAIL_INLINE constexpr T raised(T x) {
  return std::bit_cast<T>(bits_of(x) | bits_of(raised_least_normal<T>)) - raised_least_normal<T>;
}

/// Clang would turn a plain test of the bits into a comparison with zero.
template <class T>
SPANWISE_DETAIL_INLINE inline bool is_zero(T x) {
  return gpu_pass ? x == 0 : is_zero_or_subnormal(x) && raised(abs(x)) == 0;
}

/// x 2^-64, rounded, for an x that is not negative.
template <class T>
SPANWISE_DETAIL_INLINE constexpr T lowered(T x) {
  if (gpu_pass || x >= raised_least_normal<T>) return x * T(0x1p-64);
  return std::bit_cast<T>(bits_of(x + raised_least_normal<T>) - bits_of(raised_least_normal<T>));
}

}  // namespace spanwise::detail::math
