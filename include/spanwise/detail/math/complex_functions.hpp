// The functions of <complex>, under C's names and with C's branch cuts and special values.
//
// The formulas for the inverse functions and the tangent are those of Kahan's "Branch Cuts for
// Complex Elementary Functions".
#pragma once

#include <spanwise/detail/math/complex_arithmetic.hpp>
#include <spanwise/detail/math/functions.hpp>

namespace spanwise::detail::math {

template <class T>
SPANWISE_DETAIL_MATH T cabs(complex_number<T> z) {
  return evaluate<hypot<T>>(z.re, z.im);
}

template <class T>
SPANWISE_DETAIL_MATH T carg(complex_number<T> z) {
  return evaluate<atan2<T>>(z.im, z.re);
}

template <class T>
complex_number<T> cproj(complex_number<T> z) {
  return is_infinite(z) ? complex_number<T>{format<T>::infinity, signed_as(T{0}, z.im)} : z;
}

/// A power of 4 that keeps the size of z from overflow and underflow.
template <class T>
T safe_scale(complex_number<T> z) {
  const T size = by_size(z.re, z.im).large;
  return T(size > T(0x1p100) ? 0x1p-64 : size < T(0x1p-100) ? 0x1p64 : 1);
}

template <class T>
complex_number<T> csqrt(complex_number<T> z) {
  if (abs(z.im) == format<T>::infinity) return {abs(z.im), z.im};
  if (z.re == 0 && z.im == 0) return {0, z.im};
  const T scale = safe_scale(z);
  const T large = sqrt((abs(z.re) * scale + cabs(scaled(z, scale))) / 2) * T(scale < 1   ? 0x1p32
                                                                             : scale > 1 ? 0x1p-32
                                                                                         : 1);
  const T small = abs(z.im) / (2 * large);
  if (z.re < 0) return {small, signed_as(large, z.im)};
  return {large, signed_as(small, z.im)};
}

/// z exp(x), for an x whose exponential may overflow.
template <class T>
complex_number<T> times_huge_exp(complex_number<T> z, T x, T factor) {
  const T half = call<exp<T>>(x / 2);
  return scaled(scaled(z, half * factor), half);
}

template <class T>
complex_number<T> cexp(complex_number<T> z) {
  if (abs(z.re) == format<T>::infinity && !(abs(z.im) < format<T>::infinity))
    return z.re < 0 ? complex_number<T>{0, 0} : complex_number<T>{z.re, format<T>::not_a_number};
  const T size = evaluate<exp<T>>(z.re);
  if (z.im == 0) return {size, z.im};
  const auto [sine, cosine] = evaluate<sincos<T>>(z.im);
  if (size == format<T>::infinity) return times_huge_exp<T>({cosine, sine}, z.re, 1);
  return {size * cosine, size * sine};
}

/// The logarithm of the size of z.
template <class T>
T log_of_size(complex_number<T> z) {
  const auto [large, small] = by_size(z.re, z.im);
  if (is_between(large, T{0.5}, T{2})) {
    // The squares' rounding errors matter, as their sum may be close to 1.
    const T first = large * large, second = small * small;
    const double_word<T> less_one = exact_sum(T{-1}, first);
    const T lost = fma_anywhere(large, large, -first) + fma_anywhere(small, small, -second);
    return call<log1p<T>>(((less_one.high + second) + less_one.low) + lost) / 2;
  }
  const T scale = safe_scale(z), shift = constants<T>::ln2 * (scale < 1 ? 64 : scale > 1 ? -64 : 0);
  return evaluate<log<T>>(cabs(scaled(z, scale))) + shift;
}

template <class T>
complex_number<T> clog(complex_number<T> z) {
  return {log_of_size(z), carg(z)};
}

template <class T>
complex_number<T> cpow(complex_number<T> base, complex_number<T> exponent) {
  return cexp(complex_product(exponent, clog(base)));
}

template <bool IsSinh, class T>
complex_number<T> csinh_or_ccosh(complex_number<T> z) {
  constexpr T infinity = format<T>::infinity, not_a_number = format<T>::not_a_number;
  const T odd = call<sinh<T>>(z.re), even = call<cosh<T>>(z.re);
  if (z.im == 0)
    return {IsSinh ? odd : even, IsSinh ? z.im : times_sign_of(z.im, signed_as(T{1}, z.re))};
  if (!(abs(z.im) < infinity))
    return {abs(z.re) == infinity ? infinity
            : IsSinh && z.re == 0 ? 0
                                  : not_a_number,
            !IsSinh && z.re == 0 ? 0 : not_a_number};
  const auto [sine, cosine] = call<sincos<T>>(z.im);
  const T re = IsSinh ? odd : even, im = IsSinh ? even : odd;
  if (even == infinity)
    return times_huge_exp<T>({times_sign_of(cosine, re), times_sign_of(sine, im)}, abs(z.re), 0.5);
  return {re * cosine, im * sine};
}

template <class T>
complex_number<T> csinh(complex_number<T> z) {
  return csinh_or_ccosh<true>(z);
}

template <class T>
complex_number<T> ccosh(complex_number<T> z) {
  return csinh_or_ccosh<false>(z);
}

template <class T>
complex_number<T> ctanh(complex_number<T> z) {
  if (z.im == 0) return {call<tanh<T>>(z.re), z.im};
  const T tangent = call<tan<T>>(z.im), square_of_secant = 1 + tangent * tangent;
  if (__builtin_isnan(tangent)) {
    if (abs(z.re) == format<T>::infinity) return {signed_as(T{1}, z.re), 0};
    return {z.re == 0 ? z.re : tangent, tangent};
  }
  if (abs(z.re) > (sizeof(T) == 4 ? 10 : 20)) {
    const T decay = call<exp<T>>(-abs(z.re));
    return {signed_as(T{1}, z.re), 4 * tangent / square_of_secant * decay * decay};
  }
  const T odd = call<sinh<T>>(z.re), divisor = 1 + square_of_secant * (odd * odd);
  return {square_of_secant * call<cosh<T>>(z.re) * odd / divisor, tangent / divisor};
}

/// The real part is that of the arc sine, or else the arc cosine. The imaginary part is the
/// former's.
template <bool IsSine, class T>
complex_number<T> casin_or_cacos(complex_number<T> z) {
  if (!(by_size(z.re, z.im).large < least_huge<T>)) {
    const T height = z.re == 0 ? 1 : abs(z.im);
    return {IsSine ? call<atan2<T>>(z.re, height) : call<atan2<T>>(height, z.re),
            signed_as(log_of_size(z) + constants<T>::ln2, z.im)};
  }
  const complex_number<T> below = csqrt<T>({1 - z.re, -z.im}), above = csqrt<T>({1 + z.re, z.im});
  return {IsSine ? call<atan2<T>>(z.re, below.re * above.re - below.im * above.im)
                 : 2 * call<atan2<T>>(below.re, above.re),
          call<asinh<T>>(below.re * above.im - below.im * above.re)};
}

template <class T>
complex_number<T> casin(complex_number<T> z) {
  return casin_or_cacos<true>(z);
}

template <class T>
complex_number<T> cacos(complex_number<T> z) {
  const auto [re, im] = casin_or_cacos<false>(z);
  return {re, -im};
}

template <class T>
complex_number<T> cacosh(complex_number<T> z) {
  const auto [re, im] = casin_or_cacos<false>(z);
  return {abs(im), signed_as(re, z.im)};
}

template <class T>
complex_number<T> catanh(complex_number<T> z) {
  const T x = abs(z.re), y = z.im;
  if (!(by_size(x, y).large < least_huge<T>)) {
    const T size = cabs(scaled(z, T{0.5}));
    const bool has_angle = is_infinite(z) ? !__builtin_isnan(y) : is_finite(z);
    return {is_infinite(z) || x == 0 ? signed_as(T{0}, z.re) : z.re / size / 4 / size,
            has_angle ? signed_as(constants<T>::half_pi_high, y) : format<T>::not_a_number};
  }
  const T gap = 1 - x;
  const T re = gap == 0 && abs(y) < T(0x1p-30) ? (constants<T>::ln2 - call<log<T>>(abs(y))) / 2
                                               : call<log1p<T>>(4 * x / (gap * gap + y * y)) / 4;
  return {signed_as(re, z.re), call<atan2<T>>(2 * y, gap * (1 + x) - y * y) / 2};
}

/// Swapping the parts on both sides turns an odd hyperbolic function into its circular one, and
/// back.
template <class T>
complex_number<T> swapped(complex_number<T> z) {
  return {z.im, z.re};
}

template <class T>
complex_number<T> csin(complex_number<T> z) {
  return swapped(csinh(swapped(z)));
}

template <class T>
complex_number<T> ccos(complex_number<T> z) {
  return ccosh<T>({-z.im, z.re});
}

template <class T>
complex_number<T> ctan(complex_number<T> z) {
  return swapped(ctanh(swapped(z)));
}

template <class T>
complex_number<T> casinh(complex_number<T> z) {
  return swapped(casin(swapped(z)));
}

template <class T>
complex_number<T> catan(complex_number<T> z) {
  return swapped(catanh(swapped(z)));
}

}  // namespace spanwise::detail::math
