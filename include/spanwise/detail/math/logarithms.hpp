// log2, log10 and log1p.
#pragma once

#include <spanwise/detail/math/exp_log.hpp>
#include <spanwise/detail/math/polynomials.hpp>

namespace spanwise::detail::math {

/// log(1 + f), for the f of a `log_reduction`. The low word is up to a twentieth of the high one.
template <class T>
SPANWISE_DETAIL_MATH double_word<T> log_near_one(T f) {
  const T half = f / 2, high = fma(-half, f, f), lost = fma(-half, f, f - high);
  if constexpr (sizeof(T) == 4) {
    return {high, fma(f * f * f, fits<T>::log1p_tail(f), lost)};
  } else {
    const T u = f / (1 + half), square = u * u;
    return {high, fma(u, fma(square, constants<T>::log_tail(square), half * half), lost)};
  }
}

/// e ln 2 plus what `log_near_one` gives.
template <class T>
SPANWISE_DETAIL_MATH double_word<T> with_octaves(T e, double_word<T> near_one) {
  using c = constants<T>;
  const T high = fma(e, c::ln2_high, near_one.high);
  return {high, (fma(e, c::ln2_high, -high) + near_one.high) + fma(e, c::ln2_low, near_one.low)};
}

/// For a positive normal x.
template <class T>
SPANWISE_DETAIL_MATH double_word<T> log_in_two_words(T x, int raised = 0) {
  const log_reduction<T> reduced = reduce_for_log(x, raised);
  return with_octaves(reduced.e, log_near_one(reduced.f));
}

template <class T>
SPANWISE_DETAIL_MATH T reduced_log2(log_reduction<T> x) {
  const double_word<T> factor = fits<T>::log2_e(), natural = log_near_one(x.f);
  return x.e +
         fma(natural.high, factor.high, fma(natural.high, factor.low, natural.low * factor.high));
}

template <class T>
SPANWISE_DETAIL_MATH T reduced_log10(log_reduction<T> x) {
  const double_word<T> factor = fits<T>::log10_e(), natural = with_octaves(x.e, log_near_one(x.f));
  return fma(natural.high, factor.high, fma(natural.high, factor.low, natural.low * factor.high));
}

template <class T>
SPANWISE_DETAIL_MATH T log2(T x) {
  return logarithm<T, reduced_log2>(x);
}

template <class T>
SPANWISE_DETAIL_MATH T log10(T x) {
  return logarithm<T, reduced_log10>(x);
}

/// From here on 1 + x is x, and so is the root of x^2 + 1.
template <class T>
inline constexpr T least_huge = T(sizeof(T) == 4 ? 0x1p30 : 0x1p60);

/// log(1 + x), for x from above -1 to `least_huge` times 4.
template <class T>
SPANWISE_DETAIL_MATH T moderate_log1p(T x) {
  const int e = octave_of(1 + x);
  const T scale = power_of_two<T>(-e), f = fma(x, scale, scale - 1);
  const T f_low = fma(x, scale, (scale - 1) - f);
  const double_word<T> near_one = log_near_one(f);
  const double_word<T> sum =
      with_octaves(static_cast<T>(e), {near_one.high, near_one.low + fma(-f, f_low, f_low)});
  return sum.high + sum.low;
}

/// log(2^`doublings` x), for x from `least_huge` on, or NaN.
template <class T>
SPANWISE_DETAIL_MATH T huge_log(T x, int doublings) {
  return x < format<T>::infinity ? reduced_log(reduce_for_log(x, -doublings)) : x;
}

template <class T>
SPANWISE_DETAIL_MATH T log1p(T x) {
  if (!(x > -1 && x < least_huge<T>)) [[unlikely]]
    return x == -1 ? -format<T>::infinity : x < 0 ? format<T>::not_a_number : huge_log(x, 0);
  return unless_subnormal(x, copysign(moderate_log1p(x), x));
}

}  // namespace spanwise::detail::math
