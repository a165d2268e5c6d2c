// The hyperbolic functions and their inverses.
#pragma once

#include <spanwise/detail/math/division.hpp>
#include <spanwise/detail/math/exponentials.hpp>
#include <spanwise/detail/math/logarithms.hpp>

namespace spanwise::detail::math {

// With a size of k ln 2 + r, the sum rules need only sinh(r), cosh(r), and 2^k and its inverse.
template <bool IsSinh, class T>
SPANWISE_DETAIL_MATH T sinh_or_cosh(T size) {
  using c = constants<T>;
  const nearest_integer k(size, c::log2_e);
  const T r = fma(k.value, -c::ln2_low, fma(k.value, -c::ln2_high, size)), square = r * r;
  const T odd = fma(r * square, fits<T>::sinh_tail(square), r), tail = fits<T>::cosh_tail(square);
  if (!(size < exp_reach<T> - 1)) [[unlikely]]
    return scaled_power(1 + fma(square, tail, odd), k.bits - 1, size);
  const T up = power_of_two<T>(k.bits - 1), down = power_of_two<T>(-k.bits - 1);
  const T sum = up + down, difference = up - down, even = square * tail;
  return IsSinh ? difference + fma(sum, odd, difference * even)
                : up + fma(difference, odd, fma(sum, even, down));
}

template <class T>
SPANWISE_DETAIL_MATH T sinh(T x) {
  return unless_subnormal(x, copysign(sinh_or_cosh<true>(abs(x)), x));
}

template <class T>
SPANWISE_DETAIL_MATH T cosh(T x) {
  return sinh_or_cosh<false>(abs(x));
}

template <class T>
SPANWISE_DETAIL_MATH T large_tanh(T size) {
  const unscaled<T> power = unscaled_exp2(at_most(size, T{20}), 2 * constants<T>::log2_e);
  return fma(T{-2}, reciprocal(with_exponent_added(power.value, power.exponent) + 1), T{1});
}

template <class T>
SPANWISE_DETAIL_MATH T small_tanh(T size) {
  const T square = size * size;
  return fma(size * square, fits<T>::tanh_tail(square), size);
}

template <class T>
SPANWISE_DETAIL_MATH T tanh(T x) {
  const T result = either<large_tanh<T>, small_tanh<T>>(abs(x) >= T{0.625}, abs(x));
  return unless_subnormal(x, copysign(result, x));
}

/// log(cosh + sinh), for the two of one positive number. `shortfall` is what `cosh` lacks, times
/// itself. That matters only where `cosh` is near 1, so dividing it by a power of two will do.
template <class T, class... Low>
SPANWISE_DETAIL_MATH T log_of_sum(T cosh, T sinh, Low... shortfall) {
  using c = constants<T>;
  const int octave = octave_of(cosh + sinh);
  const T e = static_cast<T>(octave), scale = power_of_two<T>(-octave);
  const T rise = fma(cosh, scale, T{-1}), f = fma(sinh, scale, rise);
  T f_low = fma(sinh, scale, rise - f);
  ((f_low = fma(shortfall * scale, scale, f_low)), ...);
  if constexpr (sizeof(T) == 4) {
    return fma(e, c::ln2, f + fma(f, fma(f, c::log_tail(f), -f_low), f_low));
  } else {
    const T half = f / 2, u = f / (1 + half), square = u * u;
    const T small =
        fma(u, fma(square, c::log_tail(square), half * half), fma(e, c::ln2_low, f_low));
    return fma(e, c::ln2_high, f + fma(-(half + f_low), f, small));
  }
}

template <class T>
SPANWISE_DETAIL_MATH T asinh(T x) {
  const T size = abs(x);
  if (!(size < least_huge<T>)) [[unlikely]]
    return copysign(huge_log(size, 1), x);
  const T cosh = root(fma(x, x, T{1})), rise = cosh - 1;
  const T shortfall = fma(-rise, rise / 2, fma(size, size / 2, -rise));
  return unless_subnormal(x, copysign(log_of_sum(cosh, size, shortfall), x));
}

template <class T>
SPANWISE_DETAIL_MATH T acosh(T x) {
  if (!(x > 1 && x < least_huge<T>)) [[unlikely]]
    return x == 1 ? 0 : x < 1 ? format<T>::not_a_number : huge_log(x, 1);
  return log_of_sum(x, root(fma(x, x, T{-1})));
}

template <class T>
SPANWISE_DETAIL_MATH T atanh(T x) {
  const T size = abs(x), twice = 2 * size;
  if (!(size < 1)) [[unlikely]]
    return size == 1 ? x * format<T>::infinity : format<T>::not_a_number;
  const T result = moderate_log1p(fma(twice, size * reciprocal(1 - size), twice));
  return unless_subnormal(x, result * copysign(T{0.5}, x));
}

}  // namespace spanwise::detail::math
