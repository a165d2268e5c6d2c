// Elementary functions that give the same bits on every back end, in a body and on the host.
//
// Each computes in `float` if all its arguments are `float`, and otherwise in `double`. Zeros,
// infinities and NaN give what C's functions give. `errno` is not set, and the floating-point
// exception flags mean nothing. docs/reference/numerics.md has the measured errors.
#pragma once

#include <array>

#include <spanwise/detail/contract/ieee_flags.hpp>
#include <spanwise/detail/math/functions.hpp>
#include <spanwise/detail/math/promotion.hpp>

namespace spanwise {

/// e to the power x, within 1 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> exp(X x) {
  return detail::compute<detail::math::exp<detail::promoted<X>>>(x);
}

/// 2 to the power x, within 1 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> exp2(X x) {
  return detail::compute<detail::math::exp2<detail::promoted<X>>>(x);
}

/// exp(x) - 1, which keeps its digits for a small x, within 1 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> expm1(X x) {
  return detail::compute<detail::math::expm1<detail::promoted<X>>>(x);
}

/// The natural logarithm, within 1 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> log(X x) {
  return detail::compute<detail::math::log<detail::promoted<X>>>(x);
}

/// The logarithm to base 2, within 1 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> log2(X x) {
  return detail::compute<detail::math::log2<detail::promoted<X>>>(x);
}

/// The logarithm to base 10, within 1 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> log10(X x) {
  return detail::compute<detail::math::log10<detail::promoted<X>>>(x);
}

/// log(1 + x), which keeps its digits for a small x, within 1 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> log1p(X x) {
  return detail::compute<detail::math::log1p<detail::promoted<X>>>(x);
}

/// x to the power y, within 1 ulp, so a power that the type can hold is exact. A `float` with an
/// integer gives a `float`.
template <detail::real_argument X, detail::real_argument Y>
SPANWISE_DETAIL_MATH detail::promoted_for_pow<X, Y> pow(X x, Y y) {
  return detail::compute<detail::math::pow<detail::promoted_for_pow<X, Y>>>(x, y);
}

/// The cube root, within 1 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> cbrt(X x) {
  return detail::compute<detail::math::cbrt<detail::promoted<X>>>(x);
}

/// The root of x^2 + y^2, within 1 ulp. Nothing overflows on the way.
template <detail::real_argument X, detail::real_argument Y>
SPANWISE_DETAIL_MATH detail::promoted<X, Y> hypot(X x, Y y) {
  return detail::compute<detail::math::hypot<detail::promoted<X, Y>>>(x, y);
}

/// The sine of an argument of any size, within 2 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> sin(X x) {
  return detail::compute<detail::math::sin<detail::promoted<X>>>(x);
}

/// The cosine of an argument of any size, within 2 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> cos(X x) {
  return detail::compute<detail::math::cos<detail::promoted<X>>>(x);
}

/// The sine and then the cosine, with the bits of `sin` and `cos`, for the price of one.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH std::array<detail::promoted<X>, 2> sincos(X x) {
  const auto [sine, cosine] = detail::compute<detail::math::sincos<detail::promoted<X>>>(x);
  return {sine, cosine};
}
/// The same, in the form that glibc and CUDA have.
template <detail::real_argument X, std::floating_point T>
SPANWISE_DETAIL_MATH void sincos(X x, T* sine, T* cosine) {
  const std::array<T, 2> both = spanwise::sincos(static_cast<T>(x));
  *sine = both[0];
  *cosine = both[1];
}

/// The tangent of an argument of any size, within 2 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> tan(X x) {
  return detail::compute<detail::math::tan<detail::promoted<X>>>(x);
}

/// The arc sine, within 2 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> asin(X x) {
  return detail::compute<detail::math::asin<detail::promoted<X>>>(x);
}

/// The arc cosine, within 2 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> acos(X x) {
  return detail::compute<detail::math::acos<detail::promoted<X>>>(x);
}

/// The arc tangent, within 2 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> atan(X x) {
  return detail::compute<detail::math::atan<detail::promoted<X>>>(x);
}

/// The angle of the point (x, y), from -pi to pi, within 2 ulp.
template <detail::real_argument Y, detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<Y, X> atan2(Y y, X x) {
  return detail::compute<detail::math::atan2<detail::promoted<Y, X>>>(y, x);
}

/// The hyperbolic sine, within 2 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> sinh(X x) {
  return detail::compute<detail::math::sinh<detail::promoted<X>>>(x);
}

/// The hyperbolic cosine, within 2 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> cosh(X x) {
  return detail::compute<detail::math::cosh<detail::promoted<X>>>(x);
}

/// The hyperbolic tangent, within 2 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> tanh(X x) {
  return detail::compute<detail::math::tanh<detail::promoted<X>>>(x);
}

/// The inverse hyperbolic sine, within 2 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> asinh(X x) {
  return detail::compute<detail::math::asinh<detail::promoted<X>>>(x);
}

/// The inverse hyperbolic cosine, within 2 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> acosh(X x) {
  return detail::compute<detail::math::acosh<detail::promoted<X>>>(x);
}

/// The inverse hyperbolic tangent, within 2 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> atanh(X x) {
  return detail::compute<detail::math::atanh<detail::promoted<X>>>(x);
}

/// The error function, within 2 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> erf(X x) {
  return detail::compute<detail::math::erf<detail::promoted<X>>>(x);
}

/// 1 - erf(x), which keeps its digits for a large x, within 4 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> erfc(X x) {
  return detail::compute<detail::math::erfc<detail::promoted<X>>>(x);
}

/// The gamma function, within 4 ulp.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> tgamma(X x) {
  return detail::compute<detail::math::tgamma<detail::promoted<X>>>(x);
}

/// The logarithm of the size of the gamma function, within 4 ulp. Below x = -2, where the result
/// passes through zero, its ulp counts as no less than that of 1.
template <detail::real_argument X>
SPANWISE_DETAIL_MATH detail::promoted<X> lgamma(X x) {
  return detail::compute<detail::math::lgamma<detail::promoted<X>>>(x);
}

}  // namespace spanwise
