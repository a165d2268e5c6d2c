// exp, log and pow. They use no table and no division, so Clang vectorises loops over them.
#pragma once

#include <spanwise/detail/math/constants.hpp>

namespace spanwise::detail::math {

/// Up to this size of x, exp(x) is a normal number.
template <class T>
inline constexpr T exp_reach = sizeof(T) == 4 ? 87 : 708;

/// `value` 2^`exponent`, which is some power with the exponent x. That is normal if x is below
/// `reach` in size, and zero or infinite from `margin` further on.
template <class T>
SPANWISE_DETAIL_MATH T scaled_power(T value, std::uint32_t exponent, T x, T reach = exp_reach<T>,
                                    T margin = 40) {
  T result = with_exponent_added(value, exponent);
  if (!(abs(x) < reach)) [[unlikely]] {
    // The last of the scaling rounds a subnormal, or overflows.
    result = x < 0 ? lowered(with_exponent_added(value, exponent + 64))
                   : with_exponent_added(value, exponent - 64) * T(0x1p64);
    if (!(abs(x) < reach + margin)) result = x < 0 ? 0 : x * format<T>::infinity;
  }
  return result;
}

/// 2^`exponent` times `value`, which is near 1.
template <class T>
struct unscaled {
  T value;
  std::uint32_t exponent;
};

template <class T>
SPANWISE_DETAIL_MATH T exp(T x) {
  using c = constants<T>;
  const nearest_integer k(x, c::log2_e);
  const T r = fma(k.value, -c::ln2_low, fma(k.value, -c::ln2_high, x));
  return scaled_power(fma(fma(c::exp_tail(r), r, T{1}), r, T{1}), k.bits, x);
}

template <class T>
SPANWISE_DETAIL_MATH unscaled<T> wide_exp(double_word<T> x) {
  using c = constants<T>;
  const nearest_integer k(x.high, c::log2_e);
  const T r_high = fma(k.value, -c::ln2_high, x.high), r_low = fma(k.value, -c::ln2_low, x.low);
  const T r = r_high + r_low;
  const double_word<T> linear = exact_sum(T{1}, r_high);
  return {linear.high + fma(r * r, c::exp_tail(r), r_low + linear.low), k.bits};
}

/// x = 2^e (1 + f) exactly, where 1 + f is between the roots of 1/2 and 2.
template <class T>
struct log_reduction {
  T e, f;
};

/// The e of a positive normal x.
template <class T>
SPANWISE_DETAIL_MATH int octave_of(T x) {
  constexpr std::uint32_t root_of_half = top_word(T(0.70710678118654752));
  return static_cast<int>(top_word(x) - root_of_half) >> exponent_shift<T>;
}

/// For a positive normal x that has been multiplied by 2^`raised`.
template <class T>
SPANWISE_DETAIL_MATH log_reduction<T> reduce_for_log(T x, int raised) {
  const int e = octave_of(x);
  return {static_cast<T>(e - raised), with_exponent_added(x, -e) - 1};
}

/// 1 / (1 + f / 2), to the last bit or two. Newton's steps are quicker than a rounded division.
template <class T>
SPANWISE_DETAIL_MATH T inverse_of_mean(T half_f) {
  const T mean = 1 + half_f, rough = constants<T>::rough_inverse(half_f);
  const T error = fma(-mean, rough, T{1}), better = fma(fma(error, error, error), rough, rough);
  return sizeof(T) == 4 ? better : fma(fma(-mean, better, T{1}), better, better);
}

SPANWISE_DETAIL_MATH float reduced_log(log_reduction<float> x) {
  using c = constants<float>;
  return fma(x.e, c::ln2, fma(x.f * c::log_tail(x.f), x.f, x.f));
}

// With u = f / (1 + f / 2), log(1 + f) = 2 atanh(u / 2). Writing its first term as
// f - f^2 / 2 + u f^2 / 4 keeps the error of u out of all but the small terms.
SPANWISE_DETAIL_MATH double reduced_log(log_reduction<double> x) {
  using c = constants<double>;
  const double half = x.f / 2, u = x.f * inverse_of_mean(half), square = u * u;
  const double small = fma(u, fma(square, c::log_tail(square), half * half), x.e * c::ln2_low);
  return fma(x.e, c::ln2_high, x.f + fma(-half, x.f, small));
}

/// The same series, with its terms u and u^3 / 12 in double words.
template <class T>
SPANWISE_DETAIL_MATH double_word<T> wide_log(log_reduction<T> x) {
  using c = constants<T>;
  const T half = x.f / 2, inverse = inverse_of_mean(half);
  const T u = rounded_product(x.f, inverse), u_low = fma(-u, half, x.f - u) * inverse;
  const T square = u * u, cube = square * u;
  const T cube_low = fma(fma(u, u, -square), u, fma(square, u, -cube));
  const T slope = polynomial(square, T{1}, T{0.25}, T{0.0625});

  const T series = fma(cube, c::twelfth_high, u);
  T low = fma(cube, c::twelfth_high, u - series);
  low = fma(cube_low, c::twelfth_high, fma(u_low, slope, low));

  const T sum = fma(x.e, c::ln2_high, series);
  low += fma(x.e, c::ln2_high, -sum) + series;
  low = fma(cube, fma(square, c::pow_tail(square), c::twelfth_low), fma(x.e, c::ln2_low, low));
  return exact_sum(sum, low);
}

/// A logarithm of any argument, given that of a reduced one.
template <class T, T (*Reduced)(log_reduction<T>)>
SPANWISE_DETAIL_MATH T logarithm(T x) {
  int raised_by = 0;
  if (!is_positive_normal(x)) [[unlikely]] {
    if (is_zero(x)) return -format<T>::infinity;
    if (__builtin_isnan(x) || x == format<T>::infinity) return x;
    if (is_negative(x)) return format<T>::not_a_number;
    x = raised(x);
    raised_by = 64;
  }
  return Reduced(reduce_for_log(x, raised_by));
}

template <class T>
SPANWISE_DETAIL_MATH T log(T x) {
  return logarithm<T, reduced_log>(x);
}

template <class T>
SPANWISE_DETAIL_MATH T pow(T x, T y) {
  constexpr T infinity = format<T>::infinity;
  T sign = 1;
  int raised_by = 0;
  if (!is_positive_normal(x) || !(abs(y) < infinity)) [[unlikely]] {
    if (is_zero(y) || x == 1) return 1;
    // No result tells a subnormal y from a normal one that is as tiny.
    if (is_zero_or_subnormal(y)) y = with_exponent_added(y, 1);
    if (__builtin_isunordered(x, y)) return format<T>::not_a_number;
    const T size = abs(x);
    if (is_negative(x) && is_whole(y) && !is_whole(y / 2)) sign = -1;
    if (is_zero(size) || size == infinity || abs(y) == infinity)
      return size == 1 ? 1 : sign * ((size < 1) == (y < 0) ? infinity : 0);
    if (is_negative(x) && !is_whole(y)) return format<T>::not_a_number;
    raised_by = is_positive_normal(size) ? 0 : 64;
    x = raised_by == 0 ? size : raised(size);
  }
  const double_word<T> log_x = wide_log(reduce_for_log(x, raised_by));
  const T product = y * log_x.high;
  const unscaled<T> power =
      wide_exp(double_word<T>{product, fma(y, log_x.low, fma(y, log_x.high, -product))});
  const T size = scaled_power(power.value, power.exponent, product);
  return sign < 0 ? -size : size;
}

}  // namespace spanwise::detail::math
