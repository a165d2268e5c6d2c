// The functions whose results are exact. Vendors disagree on them at the edges.
#pragma once

#include <spanwise/detail/math/real_tools.hpp>

namespace spanwise::detail::math {

/// A positive finite number as `fraction` 2^`exponent`, with a fraction from 1 to below 2.
template <class T>
struct normalised {
  SPANWISE_DETAIL_INLINE constexpr explicit normalised(T size) : fraction(size) {
    const bool is_subnormal = is_zero_or_subnormal(size);
    if (is_subnormal) fraction = raised(size);
    exponent = static_cast<int>(top_word(fraction) - top_word(T{1})) >> exponent_shift<T>;
    fraction = with_exponent_added(fraction, -exponent);
    if (is_subnormal) exponent -= 64;
  }

  T fraction;
  int exponent = 0;
};

template <class T>
SPANWISE_DETAIL_INLINE constexpr bool is_finite_and_not_zero(T x) {
  return abs(x) < format<T>::infinity && !is_zero(x);
}

template <class T>
SPANWISE_DETAIL_INLINE constexpr T ldexp(T x, long exponent) {
  using limits = std::numeric_limits<T>;
  if (!is_finite_and_not_zero(x)) return x;
  const normalised<T> size(abs(x));
  if (exponent >= limits::max_exponent - size.exponent) return copysign(format<T>::infinity, x);
  if (exponent < limits::min_exponent - 60 - size.exponent) return copysign(T{0}, x);
  const int total = size.exponent + static_cast<int>(exponent);
  return copysign(total >= limits::min_exponent - 1
                      ? with_exponent_added(size.fraction, total)
                      : lowered(with_exponent_added(size.fraction, total + 64)),
                  x);
}

template <class T>
SPANWISE_DETAIL_MATH T frexp(T x, int* exponent) {
  *exponent = 0;
  if (!is_finite_and_not_zero(x)) return x;
  const normalised<T> size(abs(x));
  *exponent = size.exponent + 1;
  return copysign(size.fraction / 2, x);
}

template <class T>
SPANWISE_DETAIL_MATH T logb(T x) {
  if (is_finite_and_not_zero(x)) return static_cast<T>(normalised<T>(abs(x)).exponent);
  return is_zero(x) ? -format<T>::infinity : abs(x);
}

template <class T>
SPANWISE_DETAIL_MATH int ilogb(T x, int of_zero, int of_nan) {
  if (is_finite_and_not_zero(x)) return normalised<T>(abs(x)).exponent;
  return is_zero(x) ? of_zero : __builtin_isnan(x) ? of_nan : std::numeric_limits<int>::max();
}

/// `truncated` is x rounded towards zero.
template <class T>
SPANWISE_DETAIL_MATH T modf(T x, T truncated, T* whole) {
  *whole = truncated;
  return abs(x) < 1 ? x : copysign(x == truncated ? 0 : x - truncated, x);
}

template <class T>
SPANWISE_DETAIL_MATH T nextafter(T x, T y) {
  if (__builtin_isunordered(x, y)) return format<T>::not_a_number;
  const auto size = bits_of(abs(x)), goal = bits_of(abs(y));
  if (bits_of(x) == bits_of(y) || (size | goal) == 0) return y;
  if (size == 0) return copysign(std::numeric_limits<T>::denorm_min(), y);
  const bool grows = is_negative(x) == is_negative(y) && size < goal;
  return std::bit_cast<T>(grows ? bits_of(x) + 1 : bits_of(x) - 1);
}

/// The lowest three bits of the quotient that leaves `remainder`, with the quotient's sign.
/// `eighths` is what `fmod` leaves of x by 8 y.
template <class T>
SPANWISE_DETAIL_MATH int low_quotient(T x, T y, T remainder, T eighths) {
  if (__builtin_isnan(remainder)) return 0;
  const T quotient = abs(eighths / y) - times_sign_of(remainder / abs(y), x);
  const int bits = static_cast<int>(quotient + T{0.5}) % 8;
  return is_negative(x) == is_negative(y) ? bits : -bits;
}

template <class T>
SPANWISE_DETAIL_MATH T fdim(T x, T y) {
  return x <= y ? 0 : x - y;
}

/// -0 is below +0, and a number wins over NaN.
template <class T>
SPANWISE_DETAIL_MATH T fmin(T x, T y) {
#if defined(__NVPTX__) || defined(__AMDGPU__)
  return __builtin_elementwise_min(x, y);
#else
  // The two differ only for NaN and zeros.
  const T one = x < y ? x : y, other = y < x ? y : x;
  return __builtin_isnan(x)   ? y
         : __builtin_isnan(y) ? x
                              : std::bit_cast<T>(bits_of(one) | bits_of(other));
#endif
}

template <class T>
SPANWISE_DETAIL_MATH T fmax(T x, T y) {
#if defined(__NVPTX__) || defined(__AMDGPU__)
  return __builtin_elementwise_max(x, y);
#else
  const T one = x > y ? x : y, other = y > x ? y : x;
  return __builtin_isnan(x)   ? y
         : __builtin_isnan(y) ? x
                              : std::bit_cast<T>(bits_of(one) & bits_of(other));
#endif
}

/// For a whole number. One that does not fit, or NaN, gives the lowest integer, as on x86.
template <class T>
SPANWISE_DETAIL_MATH long to_long(T whole) {
  return abs(whole) < T(0x1p63) ? static_cast<long>(whole) : std::numeric_limits<long>::min();
}

}  // namespace spanwise::detail::math
