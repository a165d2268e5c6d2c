// tan, for arguments of any size.
#pragma once

#include <spanwise/detail/math/division.hpp>
#include <spanwise/detail/math/polynomials.hpp>
#include <spanwise/detail/math/sin_cos.hpp>

namespace spanwise::detail::math {

/// The tangent magnifies the error of r, so this keeps its low word.
template <class T>
SPANWISE_DETAIL_MATH quarter_turns<T> reduce_angle_in_two_words(T size) {
  using c = constants<T>;
  if (!(size < least_huge_angle<T>)) [[unlikely]] {
    const quarter_turns<double> huge = reduce_huge_angle(size);
    const auto r = static_cast<T>(huge.r);
    return {r, huge.quarters, static_cast<T>((huge.r - r) + huge.r_low)};
  }
  const auto [k, quarters] = nearest_integer(size, c::two_over_pi);
  const T middle = rounded_product(k, c::half_pi_middle);
  const double_word<T> r = exact_sum(fma(k, -c::half_pi_high, size), -middle);
  return {r.high, quarters, fma(k, -c::half_pi_low, r.low - fma(k, c::half_pi_middle, -middle))};
}

template <class T>
SPANWISE_DETAIL_MATH T tan(T x) {
  const auto [r, quarters, r_low] = reduce_angle_in_two_words(abs(x));
  const T square = r * r;
  const T tail = fma(r * square, fits<T>::tan_tail(square), fma(r_low, square, r_low));
  const double_word<T> tangent = exact_sum(r, tail);
  const bool is_odd = quarters % 2 != 0;
  const T inverse = reciprocal(is_odd || gpu_pass ? -tangent.high : T{1});
  const T shortfall = fma(inverse, tangent.low, fma(inverse, tangent.high, T{1}));
  const T result = is_odd ? fma(inverse, shortfall, inverse) : tangent.high;
  return unless_subnormal(x, times_sign_of(result, x));
}

}  // namespace spanwise::detail::math
