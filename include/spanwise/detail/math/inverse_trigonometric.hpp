// asin, acos, atan and atan2.
#pragma once

#include <spanwise/detail/math/constants.hpp>
#include <spanwise/detail/math/division.hpp>
#include <spanwise/detail/math/polynomials.hpp>

namespace spanwise::detail::math {

/// `quarters` pi / 2 + w asin(s) / s, where z is s^2. With 3/2 for the first word of pi / 2, the
/// first sum never has a coarser last place than the result.
template <class T>
SPANWISE_DETAIL_MATH T turned_asin(T quarters, T w, T z) {
  constexpr T rest = (constants<T>::half_pi_high - T{1.5}) + constants<T>::half_pi_middle;
  return fma(quarters, T{1.5}, w) + fma(w * z, fits<T>::asin_tail(z), quarters * rest);
}

/// `quarters` pi / 2 + atan(w).
template <class T>
SPANWISE_DETAIL_MATH T turned_atan(T quarters, T w) {
  using c = constants<T>;
  const T z = w * w;
  return fma(quarters, c::half_pi_high, w) +
         fma(w * z, fits<T>::atan_tail(z), quarters * c::half_pi_middle);
}

// Above 1/2, asin(a) is pi / 2 - 2 asin(sqrt((1 - a) / 2)).
template <class T>
SPANWISE_DETAIL_MATH T asin(T x) {
  const T size = abs(x), gap = fma(size, T{-0.5}, T{0.5});
  const bool is_large = size > T{0.5};
  const T z = is_large ? gap : x * x, w = is_large ? -2 * root<true>(gap) : size;
  const T result = turned_asin(T(is_large), w, z);
  return unless_subnormal(x, copysign(result, x));
}

template <class T>
SPANWISE_DETAIL_MATH T acos(T x) {
  const T size = abs(x), gap = fma(size, T{-0.5}, T{0.5});
  const bool is_large = size > T{0.5};
  const T z = is_large ? gap : x * x, w = is_large ? copysign(T{2}, x) * root<true>(gap) : -x;
  return turned_asin(is_large ? 1 - copysign(T{1}, x) : 1, w, z);
}

template <class T>
SPANWISE_DETAIL_MATH T atan(T x) {
  const T size = abs(x);
  const bool is_large = size > 1;
  const T w = is_large ? reciprocal(-at_most(size, T(0x1p60))) : size;
  return unless_subnormal(x, copysign(turned_atan(T(is_large), w), x));
}

/// `small` / `large` without subnormal arithmetic. 0 / 0 is 0, and the ratio of two infinities
/// is 1.
template <class T>
SPANWISE_DETAIL_MATH T extreme_ratio(T small, T large) {
  if (!(large < format<T>::infinity)) return __builtin_isnan(large) ? large : T(small == large);
  if (is_zero(small)) return 0;
  const bool is_raised = small < T(0x1p60), both_are = is_zero_or_subnormal(large);
  const T ratio = (is_raised ? any_raised(small) : small) / (both_are ? raised(large) : large);
  return is_raised && !both_are ? lowered(ratio) : ratio;
}

template <class T>
SPANWISE_DETAIL_MATH T atan2(T y, T x) {
  constexpr T bound = T(sizeof(T) == 4 ? 0x1p48 : 0x1p450);
  const auto [large, small] = by_size(x, y);
  const bool is_steep = bits_of(abs(y)) > bits_of(abs(x));
  T ratio = quotient(small, large);
  if (!(small > 1 / bound && large < bound)) [[unlikely]] {
    ratio = extreme_ratio(small, large);
    if (is_zero_or_subnormal(ratio) && !is_steep && !is_negative(x)) return copysign(ratio, y);
  }
  const T quarters = is_steep ? 1 : is_negative(x) ? 2 : 0;
  return copysign(turned_atan(quarters, times_sign_of(is_steep ? -ratio : ratio, x)), y);
}

}  // namespace spanwise::detail::math
