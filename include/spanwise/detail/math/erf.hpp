// erf and erfc.
#pragma once

#include <spanwise/detail/math/division.hpp>
#include <spanwise/detail/math/exponentials.hpp>

namespace spanwise::detail::math {

/// `fma(size, factor, size)` for a subnormal size, without subnormal arithmetic.
template <class T>
SPANWISE_DETAIL_MATH T subnormal_erf(T size, T factor) {
  constexpr T least = raised_least_normal<T>;
  const T x = raised(size), if_normal = fma(x, factor, x);
  return if_normal >= least ? if_normal * T(0x1p-64)
                            : std::bit_cast<T>(bits_of(fma(x, factor, x + least)) - bits_of(least));
}

template <class T>
SPANWISE_DETAIL_MATH T small_erf(T size) {
  const T factor = fits<T>::erf_tail(size * size);
  if (!gpu_pass && is_zero_or_subnormal(size)) [[unlikely]]
    return subnormal_erf(size, factor);
  return fma(size, factor, size);
}

template <class T>
SPANWISE_DETAIL_MATH T large_erf(T size) {
  const T beyond = at_most(size, T(sizeof(T) == 4 ? 4 : 6)) - 1;
  const unscaled<T> rest = unscaled_exp2(fits<T>::erf_exponent(beyond));
  return 1 - with_exponent_added(rest.value, rest.exponent);
}

template <class T>
SPANWISE_DETAIL_MATH T erf(T x) {
  return copysign(either<large_erf<T>, small_erf<T>>(abs(x) >= 1, abs(x)), x);
}

// erfc(a) is exp(-a^2) (1 + p) / (1 + 2 a), where p is a small polynomial in a / (a + 3).
template <class T>
SPANWISE_DETAIL_MATH T erfc(T x) {
  constexpr T vanishes = T(sizeof(T) == 4 ? 10.0625 : 27.25);
  const T a = abs(x) > vanishes ? vanishes : abs(x), shifted = a + 3, line = fma(T{2}, a, T{1});
  const T shared = reciprocal(shifted * line), inverse = shared * shifted, q_over_a = shared * line;
  const T p = rounded_product(a * q_over_a, fits<T>::erfc_tail(fma(a, q_over_a, T{-0.5})));
  const T ratio = fma(p, inverse, inverse);
  const T ratio_low = ((fma(-2 * a, ratio, T{1}) - ratio) + p) * inverse;

  const T exponent = rounded_product(-a, a);
  const unscaled<T> power = wide_exp(double_word<T>{exponent, fma(-a, a, -exponent)});
  const T value = fma(power.value, ratio, power.value * ratio_low);
  const T result = scaled_power(value, power.exponent, exponent, exp_reach<T> - 5);
  return x < 0 ? 2 - result : result;
}

}  // namespace spanwise::detail::math
