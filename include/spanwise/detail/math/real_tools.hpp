// The exactly specified operations that the math functions are built from.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <spanwise/detail/contract/compiler.hpp>

// GCC lets a constant expression call <cmath>, so it must be able to call these. Clang cannot
// evaluate an `fma`.
#ifdef __clang__
#define SPANWISE_DETAIL_MATH_CONSTEXPR inline
#else
#define SPANWISE_DETAIL_MATH_CONSTEXPR constexpr
#endif
#define SPANWISE_DETAIL_MATH SPANWISE_DETAIL_INLINE SPANWISE_DETAIL_MATH_CONSTEXPR

namespace spanwise::detail::math {

SPANWISE_DETAIL_MATH float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
SPANWISE_DETAIL_MATH double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
SPANWISE_DETAIL_INLINE constexpr float abs(float x) { return __builtin_fabsf(x); }
SPANWISE_DETAIL_INLINE constexpr double abs(double x) { return __builtin_fabs(x); }
#ifdef __clang__  // The usual builtin may call the C library, which an AMD GPU lacks.
SPANWISE_DETAIL_MATH float sqrt(float x) { return __builtin_elementwise_sqrt(x); }
SPANWISE_DETAIL_MATH double sqrt(double x) {
#ifdef __NVPTX__
  // LLVM would move the builtin out of `if (x >= 0)`, and the root of a negative number is slow.
  if (!__builtin_constant_p(x)) {
    asm("sqrt.rn.f64 %0, %0;" : "+d"(x));
    return x;
  }
#endif
  return __builtin_elementwise_sqrt(x);
}
#else
SPANWISE_DETAIL_MATH float sqrt(float x) { return __builtin_sqrtf(x); }
SPANWISE_DETAIL_MATH double sqrt(double x) { return __builtin_sqrt(x); }
#endif
SPANWISE_DETAIL_MATH bool is_whole(float x) { return __builtin_truncf(x) == x; }
SPANWISE_DETAIL_MATH bool is_whole(double x) { return __builtin_trunc(x) == x; }

// For NVIDIA, LLVM 19 makes three instructions of the builtin.
SPANWISE_DETAIL_INLINE constexpr float copysign(float x, float sign) {
#ifdef __NVPTX__
  if (!std::is_constant_evaluated()) {
    asm("copysign.f32 %0, %1, %0;" : "+f"(x) : "f"(sign));
    return x;
  }
#endif
  return __builtin_copysignf(x, sign);
}
SPANWISE_DETAIL_INLINE constexpr double copysign(double x, double sign) {
#ifdef __NVPTX__
  if (!std::is_constant_evaluated()) {
    asm("copysign.f64 %0, %1, %0;" : "+d"(x) : "d"(sign));
    return x;
  }
#endif
  return __builtin_copysign(x, sign);
}

/// For two short functions. In single precision a GPU is quicker to compute both than to branch.
template <auto IfTrue, auto IfFalse, class T>
SPANWISE_DETAIL_MATH T either(bool condition, T x) {
  if constexpr (gpu_pass && sizeof(T) == 4) {
    const T if_true = IfTrue(x), if_false = IfFalse(x);
    return condition ? if_true : if_false;
  }
  return condition ? IfTrue(x) : IfFalse(x);
}

/// An unevaluated sum, with about twice the precision of its type.
template <class T>
struct double_word {
  T high, low;
};

/// The first must be zero, or a multiple of the second's last place.
template <class T>
SPANWISE_DETAIL_MATH double_word<T> exact_sum(T first, T second) {
  const T sum = first + second;
  return {sum, (first - sum) + second};
}

/// Unlike `a * b`, this cannot be fused into a later sum under -ffp-contract=fast.
template <class T>
SPANWISE_DETAIL_MATH T rounded_product(T a, T b) {
  return fma(a, b, T{0});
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

/// The integer that is nearest to x times a factor, which is below 2^22 in size.
template <class T>
struct nearest_integer {
  SPANWISE_DETAIL_MATH nearest_integer(T x, T factor)
      : value(fma(x, factor, format<T>::rounder) - format<T>::rounder),
        bits(static_cast<std::uint32_t>(bits_of(fma(x, factor, format<T>::rounder)))) {}

  T value;
  std::uint32_t bits;  ///< The lowest 22 are the integer's.
};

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
  using bits = typename format<T>::bits;
  if constexpr (gpu_pass) return with_top_word(x, top_word(x) + (exponent << exponent_shift<T>));
  return std::bit_cast<T>(bits_of(x) + (bits{exponent} << format<T>::fraction_bits));
}

template <class T>
SPANWISE_DETAIL_INLINE constexpr T power_of_two(std::uint32_t exponent) {
  return with_exponent_added(T{1}, exponent);
}

template <class T>
SPANWISE_DETAIL_INLINE constexpr bool is_negative(T x) {
  return top_word(x) >> 31 != 0;
}

template <class T>
SPANWISE_DETAIL_INLINE constexpr T times_sign_of(T x, T sign) {
  return with_top_word(x, top_word(x) ^ (top_word(sign) & 1U << 31));
}

/// For an x that is not NaN.
template <class T>
SPANWISE_DETAIL_MATH T at_most(T x, T bound) {
#if defined(__NVPTX__) || defined(__AMDGPU__)
  if constexpr (sizeof(T) == 4) return __builtin_fminf(x, bound);
#endif
  return x < bound ? x : bound;
}

template <class T>
struct two_sizes {
  T large, small;
};

/// NaN counts as the largest.
template <class T>
SPANWISE_DETAIL_INLINE constexpr two_sizes<T> by_size(T x, T y) {
  const auto first = bits_of(abs(x)), second = bits_of(abs(y));
  return {std::bit_cast<T>(first > second ? first : second),
          std::bit_cast<T>(first > second ? second : first)};
}

/// Whether x is from `low` to below `high`, which are positive and short.
template <class T>
SPANWISE_DETAIL_INLINE constexpr bool is_between(T x, T low, T high) {
  return top_word(x) - top_word(low) < top_word(high) - top_word(low);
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

/// For a function that returns a tiny argument unchanged.
template <class T>
SPANWISE_DETAIL_INLINE constexpr T unless_subnormal(T x, T result) {
  return !gpu_pass && is_zero_or_subnormal(x) ? x : result;
}

/// The least normal number, times 2^64.
template <class T>
inline constexpr T raised_least_normal = std::numeric_limits<T>::min() * T(0x1p64);

/// x 2^64, for x from +0 to below the least normal number.
template <class T>
SPANWISE_DETAIL_INLINE constexpr T raised(T x) {
  return std::bit_cast<T>(bits_of(x) | bits_of(raised_least_normal<T>)) - raised_least_normal<T>;
}

/// The same for any x from +0 on.
template <class T>
SPANWISE_DETAIL_INLINE constexpr T any_raised(T x) {
  return !gpu_pass && is_zero_or_subnormal(x) ? raised(x) : x * T(0x1p64);
}

/// Clang would turn a plain test of the bits into a comparison with zero.
template <class T>
SPANWISE_DETAIL_INLINE constexpr bool is_zero(T x) {
  return gpu_pass ? x == 0 : is_zero_or_subnormal(x) && raised(abs(x)) == 0;
}

/// x 2^-64, rounded, for an x that is not negative.
template <class T>
SPANWISE_DETAIL_INLINE constexpr T lowered(T x) {
  if (gpu_pass || x >= raised_least_normal<T>) return x * T(0x1p-64);
  return std::bit_cast<T>(bits_of(x + raised_least_normal<T>) - bits_of(raised_least_normal<T>));
}

}  // namespace spanwise::detail::math
