// tgamma and lgamma.
#pragma once

#include <spanwise/detail/math/dispatch.hpp>
#include <spanwise/detail/math/division.hpp>
#include <spanwise/detail/math/exact.hpp>
#include <spanwise/detail/math/logarithms.hpp>

namespace spanwise::detail::math {

/// Up to this size, tgamma comes from a product, which is exact for every factorial that T can
/// hold.
template <class T>
inline constexpr T longest_product = sizeof(T) == 4 ? 14.5 : 23.5;

/// Stirling's series: (x + `half`) (log(x) - 1) + `term`, and a polynomial in 1 / x. The defaults
/// give the logarithm of tgamma(x).
template <class T>
SPANWISE_DETAIL_MATH double_word<T> stirling(T x, double_word<T> log_x, T half = T{-0.5},
                                             T term = fits<T>::stirling_term) {
  const T inverse = reciprocal(at_most(x, T(0x1p40)));
  const double_word<T> factor = exact_sum(x, half), less_one = exact_sum(log_x.high - 1, log_x.low);
  const T product = rounded_product(factor.high, less_one.high);
  const T lost = fma(factor.high, less_one.low,
                     fma(factor.low, less_one.high, fma(factor.high, less_one.high, -product)));
  return {product, term + fma(inverse, fits<T>::stirling_tail(inverse * inverse), lost)};
}

/// For x below `longest_product` in size that is normal and no pole. Steps of 1 lead from x towards
/// zero, so each factor is exact, and the product keeps its rounding errors in a second word.
template <class T>
SPANWISE_DETAIL_MATH T moderate_tgamma(T x) {
  const T n = nearest_integer(x, T{1}).value, r = x - n, step = n > 0 ? -1 : 1;
  T high = 1, low = 0, factor = n > 0 ? x - 1 : x;
  for (int count = static_cast<int>(n > 0 ? n - 1 : 1 - n); count > 0; --count, factor += step) {
    const T product = rounded_product(high, factor);
    low = fma(low, factor, fma(high, factor, -product));
    high = product;
  }
  const T tail = fits<T>::inverse_gamma_tail(r);
  if (n <= 0) return 1 / (high + fma(high * r, tail, fma(low * r, tail, low)));
  const T inverse = reciprocal(fma(r, tail, T{1})), result = high * inverse;
  return fma(fma(-result * r, tail, (high - result) + low), inverse, result);
}

/// sin(pi x), for an x below 2^52, or 2^23, in size.
template <class T>
SPANWISE_DETAIL_MATH T sin_pi(T x) {
  using c = constants<T>;
  const auto whole = static_cast<std::int64_t>(x);
  const T fraction = x - static_cast<T>(whole);
  const nearest_integer k(fraction, T{2});
  const T rest = fma(fraction, T{2}, -k.value), r = rounded_product(rest, c::half_pi_high),
          square = r * r;
  const T r_low = fma(rest, c::half_pi_middle, fma(rest, c::half_pi_high, -r));
  const T size = k.bits % 2 == 0 ? r + fma(r * square, c::sin_tail(square), r_low)
                                 : 1 + fma(square, c::cos_tail(square), -r * r_low);
  return (k.bits / 2 + whole) % 2 == 0 ? size : -size;
}

/// The logarithm of pi / tgamma(1 + size), which the reflection formula divides by a sine.
template <class T>
SPANWISE_DETAIL_MATH double_word<T> log_of_reflection(T size) {
  const double_word<T> series =
      stirling(size, wide_log(reduce_for_log(size, 0)), T{0.5}, fits<T>::reflected_stirling_term);
  return exact_sum(-series.high, -series.low);
}

template <class T>
SPANWISE_DETAIL_MATH T extreme_tgamma(T x) {
  constexpr T infinity = format<T>::infinity, far = sizeof(T) == 4 ? 50 : 200;
  if (abs(x) < 1) return copysign(T(0x1p64) / any_raised(abs(x)), x);
  if (!(x < far)) return x * infinity;
  if (x > 0) {
    const double_word<T> series = stirling(x, wide_log(reduce_for_log(x, 0)));
    const double_word<T> sum = exact_sum(series.high, series.low);
    const unscaled<T> power = wide_exp(sum);
    return scaled_power(power.value, power.exponent, sum.high);
  }
  if (is_whole(x)) return format<T>::not_a_number;
  const T sine = sin_pi(x);
  if (x < -far) return copysign(T{0}, sine);
  const unscaled<T> power = wide_exp(log_of_reflection(-x));
  return ldexp(power.value / sine, static_cast<std::int16_t>(power.exponent));
}

template <class T>
SPANWISE_DETAIL_MATH T tgamma(T x) {
  if (!is_between(abs(x), T(0x1p-60), longest_product<T>)) return call<extreme_tgamma<T>>(x);
  return x < 0 && is_whole(x) ? format<T>::not_a_number : moderate_tgamma(x);
}

template <class T>
SPANWISE_DETAIL_MATH T extreme_lgamma(T x) {
  const T size = abs(x);
  if (size < T(0x1p-60)) return -log(size);
  if (!(size < format<T>::infinity)) return size;
  if (x > 0) {
    const double_word<T> log_x = log_in_two_words(x);
    return fma(x, log_x.high - 1, x * log_x.low);  // One rounding, to overflow at the right x.
  }
  if (is_whole(x)) return format<T>::infinity;
  const bool is_near = size < longest_product<T>;
  const double_word<T> inverse = log_in_two_words(abs(is_near ? moderate_tgamma(x) : sin_pi(x)));
  if (is_near) return inverse.high + inverse.low;
  const double_word<T> reflection = log_of_reflection(size);
  return (reflection.high - inverse.high) + (reflection.low - inverse.low);
}

// Below 3 the zeros at 1 and 2 are factors, so that the result keeps its digits near them.
template <class T>
SPANWISE_DETAIL_MATH T lgamma(T x) {
  if (!is_between(x, T(0x1p-60), T(0x1p60))) return call<extreme_lgamma<T>>(x);
  const double_word<T> log_x = log_in_two_words(x);
  if (x >= 3) {
    const double_word<T> series = stirling(x, log_x);
    return series.high + series.low;
  }
  const bool is_small = x < 1;
  const T t = x - (is_small ? 1 : 2), zeros = is_small ? fma(x, x, -x) : fma(t, t, t);
  const T ratio = fits<T>::lgamma_ratio(t);
  return is_small ? fma(zeros, ratio, -log_x.low) - log_x.high : zeros * ratio;
}

}  // namespace spanwise::detail::math
