// exp2, exp10 and expm1.
#pragma once

#include <spanwise/detail/math/exp_log.hpp>
#include <spanwise/detail/math/polynomials.hpp>

namespace spanwise::detail::math {

/// 2 to the power of x times a factor.
template <class T>
SPANWISE_DETAIL_MATH unscaled<T> unscaled_exp2(T x, T factor = 1) {
  const nearest_integer k(x, factor);
  const T r = fma(x, factor, -k.value);
  return {fma(fits<T>::exp2_tail(r), r, T{1}), k.bits};
}

template <class T>
SPANWISE_DETAIL_MATH T exp2(T x) {
  const unscaled<T> power = unscaled_exp2(x);
  return scaled_power(power.value, power.exponent, x, T(sizeof(T) == 4 ? 126 : 1022), T{56});
}

template <class T>
SPANWISE_DETAIL_MATH T exp10(T x) {
  const double_word<T> ln10 = fits<T>::ln10();
  const T product = rounded_product(x, ln10.high);
  const unscaled<T> power =
      wide_exp(double_word<T>{product, fma(x, ln10.low, fma(x, ln10.high, -product))});
  return scaled_power(power.value, power.exponent, product);
}

// With x = k ln 2 + r, this is 2^k (1 - 2^-k + expm1(r)).
template <class T>
SPANWISE_DETAIL_MATH T expm1(T x) {
  const double_word<T> ln2 = fits<T>::ln2();
  const nearest_integer k(x, constants<T>::log2_e);
  const T r = fma(k.value, -ln2.high, x), r_low = k.value * -ln2.low;
  const T tail = fma(r, r / 2, r * r * r * fits<T>::expm1_tail(r));
  const T rest = fma(r_low, (1 + r) + tail, tail), inverse_scale = power_of_two<T>(-k.bits);
  const double_word<T> sum = exact_sum(1 - inverse_scale, r);
  T result = (sum.high + (sum.low + rest)) * power_of_two<T>(k.bits);
  // From here on 1 - 2^-k is not exact.
  if (!(abs(x) < (sizeof(T) == 4 ? 16 : 36))) [[unlikely]] {
    const double_word<T> linear = exact_sum(T{1}, r);
    const T value = linear.high + ((linear.low + rest) - (x < 64 ? inverse_scale : 0));
    result = x < -64 ? -1
             : x < 0 ? with_exponent_added(linear.high + rest, k.bits) - 1
                     : scaled_power(value, k.bits, x);
  }
  return unless_subnormal(x, copysign(result, x));
}

}  // namespace spanwise::detail::math
