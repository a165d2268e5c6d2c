// Complex products and quotients, with C's rules for infinities. No operation in them is fused.
#pragma once

#include <spanwise/detail/math/exact.hpp>

namespace spanwise::detail::math {

template <class T>
struct complex_number {
  T re, im;
};

/// Processors give a NaN different signs, so no result may depend on that.
template <class T>
SPANWISE_DETAIL_INLINE constexpr T signed_as(T size, T sign) {
  return copysign(size, __builtin_isnan(sign) ? T{1} : sign);
}

template <class T>
constexpr bool is_infinite(complex_number<T> z) {
  return abs(z.re) == format<T>::infinity || abs(z.im) == format<T>::infinity;
}

template <class T>
constexpr bool is_finite(complex_number<T> z) {
  return abs(z.re) < format<T>::infinity && abs(z.im) < format<T>::infinity;
}

/// A finite number that points as z does.
template <class T>
constexpr complex_number<T> direction_of(complex_number<T> z) {
  const auto part = [&](T x) {
    if (!is_infinite(z) && !__builtin_isnan(x)) return x;
    return signed_as(T(abs(x) == format<T>::infinity), x);
  };
  return {part(z.re), part(z.im)};
}

template <class T>
SPANWISE_DETAIL_INLINE constexpr complex_number<T> plain_product(complex_number<T> a,
                                                                 complex_number<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <class T>
constexpr complex_number<T> scaled(complex_number<T> z, T factor) {
  return {z.re * factor, z.im * factor};
}

template <class T>
[[gnu::noinline, gnu::cold]] constexpr complex_number<T> extreme_product(complex_number<T> a,
                                                                         complex_number<T> b) {
  if (!is_infinite(a) && !is_infinite(b)) return plain_product(a, b);
  return scaled(plain_product(direction_of(a), direction_of(b)), format<T>::infinity);
}

template <class T>
SPANWISE_DETAIL_INLINE constexpr complex_number<T> complex_product(complex_number<T> a,
                                                                   complex_number<T> b) {
  const complex_number<T> product = plain_product(a, b);
  if (__builtin_isnan(product.re) && __builtin_isnan(product.im)) [[unlikely]]
    return extreme_product(a, b);
  return product;
}

/// By Smith's method, which is exact for a real or imaginary divisor.
template <class T>
SPANWISE_DETAIL_INLINE constexpr complex_number<T> plain_quotient(complex_number<T> a,
                                                                  complex_number<T> b) {
  if (abs(b.re) < abs(b.im)) a = {a.im, -a.re}, b = {b.im, -b.re};
  const T slope = b.im / b.re, divisor = b.re + b.im * slope;
  return {(a.re + a.im * slope) / divisor, (a.im - a.re * slope) / divisor};
}

template <class T>
[[gnu::noinline, gnu::cold]] constexpr complex_number<T> extreme_quotient(complex_number<T> a,
                                                                          complex_number<T> b) {
  constexpr T infinity = format<T>::infinity;
  const auto direction = [&] {
    return plain_product(direction_of(a), direction_of<T>({b.re, -b.im}));
  };
  if (b.re == 0 && b.im == 0) return scaled(a, signed_as(infinity, b.re));
  if (is_infinite(a) && is_finite(b)) return scaled(direction(), infinity);
  if (is_finite(a) && is_infinite(b))
    return {signed_as(T{0}, direction().re), signed_as(T{0}, direction().im)};
  if (!is_finite(a) || !is_finite(b)) return {format<T>::not_a_number, format<T>::not_a_number};

  const auto exponent_of = [](complex_number<T> z) {
    return normalised<T>(by_size(z.re, z.im).large).exponent;
  };
  const auto shifted = [](complex_number<T> z, int exponent) {
    return complex_number<T>{ldexp(z.re, exponent), ldexp(z.im, exponent)};
  };
  // A large dividend leaves room for its smaller part.
  const int above = exponent_of(a) - std::numeric_limits<T>::max_exponent / 2,
            below = exponent_of(b);
  return shifted(plain_quotient(shifted(a, -above), shifted(b, -below)), above - below);
}

template <class T>
SPANWISE_DETAIL_INLINE constexpr complex_number<T> complex_quotient(complex_number<T> a,
                                                                    complex_number<T> b) {
  constexpr T bound = T(sizeof(T) == 4 ? 0x1p60 : 0x1p500);
  const T above = by_size(a.re, a.im).large, below = by_size(b.re, b.im).large;
  if (!is_between(below, 1 / bound, bound) || (!is_between(above, 1 / bound, bound) && above != 0))
      [[unlikely]]
    return extreme_quotient(a, b);
  return plain_quotient(a, b);
}

}  // namespace spanwise::detail::math
