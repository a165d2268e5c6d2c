// exp, log and pow. They use no table and no division, so Clang vectorises loops over them.
#pragma once

#include <spanwise/detail/math/constants.hpp>

namespace spanwise::detail::math {

/// An unevaluated sum, with about twice the precision of its type.
template <class T>
struct double_word {
  T high, low;
};

/// x = k ln 2 + r, where r is at most about ln 2 / 2 in size.
template <class T>
struct exp_reduction {
  SPANWISE_DETAIL_INLINE explicit exp_reduction(T argument)
      : x(argument),
        rounded(fma(x, constants<T>::log2_e, format<T>::rounder)),
        k(rounded - format<T>::rounder),
        r_high(fma(k, -constants<T>::ln2_high, x)) {}

  /// exp(x), given exp(r).
  SPANWISE_DETAIL_INLINE T scale(T exp_r) const {
    constexpr T always_normal = sizeof(T) == 4 ? 87 : 708, never_finite = always_normal + 40;
    const auto exponent = static_cast<std::uint32_t>(bits_of(rounded));
    T result = with_exponent_added(exp_r, exponent);
    if (!(abs(x) < always_normal)) [[unlikely]] {
      // The last of the scaling rounds a subnormal, or overflows.
      result = x < 0 ? lowered(with_exponent_added(exp_r, exponent + 64))
                     : with_exponent_added(exp_r, exponent - 64) * T(0x1p64);
      if (!(abs(x) < never_finite)) result = x < 0 ? 0 : x * format<T>::infinity;
    }
    return result;
  }

  T x, rounded, k;
  T r_high;  ///< Exact. What r lacks is k ln2_low.
};

template <class T>
SPANWISE_DETAIL_INLINE inline T exp(T x) {
  const exp_reduction<T> reduced(x);
  const T r = fma(reduced.k, -constants<T>::ln2_low, reduced.r_high);
  return reduced.scale(fma(fma(constants<T>::exp_tail(r), r, T{1}), r, T{1}));
}

template <class T>
SPANWISE_DETAIL_INLINE inline T exp(double_word<T> x) {
  const exp_reduction<T> reduced(x.high);
  const T r_low = fma(reduced.k, -constants<T>::ln2_low, x.low), r = reduced.r_high + r_low;
  const T linear = 1 + reduced.r_high, lost = (1 - linear) + reduced.r_high;
  return reduced.scale(linear + fma(r * r, constants<T>::exp_tail(r), r_low + lost));
}

/// x = 2^e (1 + f) exactly, where 1 + f is between the roots of 1/2 and 2.
template <class T>
struct log_reduction {
  T e, f;
};

/// For a positive normal x that has been multiplied by 2^`raised`.
template <class T>
SPANWISE_DETAIL_INLINE inline log_reduction<T> reduce_for_log(T x, int raised) {
  constexpr std::uint32_t root_of_half = top_word(T(0.70710678118654752));
  const int e = static_cast<int>(top_word(x) - root_of_half) >> exponent_shift<T>;
  return {static_cast<T>(e - raised), with_exponent_added(x, -e) - 1};
}

/// 1 / (1 + f / 2), to the last bit or two. Newton's steps are quicker than a rounded division.
template <class T>
SPANWISE_DETAIL_INLINE inline T inverse_of_mean(T half_f) {
  const T mean = 1 + half_f, rough = constants<T>::rough_inverse(half_f);
  const T error = fma(-mean, rough, T{1}), better = fma(fma(error, error, error), rough, rough);
  return sizeof(T) == 4 ? better : fma(fma(-mean, better, T{1}), better, better);
}

SPANWISE_DETAIL_INLINE inline float log(log_reduction<float> x) {
  using c = constants<float>;
  return fma(x.e, c::ln2, fma(x.f * c::log_tail(x.f), x.f, x.f));
}

// With u = f / (1 + f / 2), log(1 + f) = 2 atanh(u / 2). Writing its first term as
// f - f^2 / 2 + u f^2 / 4 keeps the error of u out of all but the small terms.
SPANWISE_DETAIL_INLINE inline double log(log_reduction<double> x) {
  using c = constants<double>;
  const double half = x.f / 2, u = x.f * inverse_of_mean(half), square = u * u;
  const double small = fma(u, fma(square, c::log_tail(square), half * half), x.e * c::ln2_low);
  return fma(x.e, c::ln2_high, x.f + fma(-half, x.f, small));
}

/// The same series, with its terms u and u^3 / 12 in double words.
template <class T>
SPANWISE_DETAIL_INLINE inline double_word<T> wide_log(log_reduction<T> x) {
  using c = constants<T>;
  const T half = x.f / 2, inverse = inverse_of_mean(half);
  // Written as a product, u could be fused into the differences below under -ffp-contract=fast.
  const T u = fma(x.f, inverse, T{0}), u_low = fma(-u, half, x.f - u) * inverse;
  const T square = u * u, cube = square * u;
  const T cube_low = fma(fma(u, u, -square), u, fma(square, u, -cube));
  const T slope = polynomial(square, T{1}, T{0.25}, T{0.0625});

  const T series = fma(cube, c::twelfth_high, u);
  T low = fma(cube, c::twelfth_high, u - series);
  low = fma(cube_low, c::twelfth_high, fma(u_low, slope, low));

  const T sum = fma(x.e, c::ln2_high, series);
  low += fma(x.e, c::ln2_high, -sum) + series;
  low = fma(cube, fma(square, c::pow_tail(square), c::twelfth_low), fma(x.e, c::ln2_low, low));
  const T high = sum + low;
  return {high, (sum - high) + low};
}

template <class T>
SPANWISE_DETAIL_INLINE inline T log(T x) {
  int raised_by = 0;
  if (!is_positive_normal(x)) [[unlikely]] {
    if (is_zero(x)) return -format<T>::infinity;
    if (__builtin_isnan(x) || x == format<T>::infinity) return x;
    if (top_word(x) >> 31 != 0) return format<T>::not_a_number;
    x = raised(x);
    raised_by = 64;
  }
  return log(reduce_for_log(x, raised_by));
}

template <class T>
SPANWISE_DETAIL_INLINE inline T pow(T x, T y) {
  constexpr T infinity = format<T>::infinity;
  T sign = 1;
  int raised_by = 0;
  if (!is_positive_normal(x) || !(abs(y) < infinity)) [[unlikely]] {
    if (is_zero(y) || x == 1) return 1;
    // No result tells a subnormal y from a normal one that is as tiny.
    if (is_zero_or_subnormal(y)) y = with_exponent_added(y, 1);
    if (__builtin_isunordered(x, y)) return format<T>::not_a_number;
    const T size = abs(x);
    if (top_word(x) >> 31 != 0 && is_whole(y) && !is_whole(y / 2)) sign = -1;
    if (is_zero(size) || size == infinity || abs(y) == infinity)
      return size == 1 ? 1 : sign * ((size < 1) == (y < 0) ? infinity : 0);
    if (top_word(x) >> 31 != 0 && !is_whole(y)) return format<T>::not_a_number;
    raised_by = is_positive_normal(size) ? 0 : 64;
    x = raised_by == 0 ? size : raised(size);
  }
  const double_word<T> logarithm = wide_log(reduce_for_log(x, raised_by));
  const T product = y * logarithm.high;
  const T size =
      exp(double_word<T>{product, fma(y, logarithm.low, fma(y, logarithm.high, -product))});
  return sign < 0 ? -size : size;
}

}  // namespace spanwise::detail::math
