// These functions give the same bits on every back end, in a body and on the host.
//
// Zeros, infinities and NaN give what C's functions give. `errno` is not set, and the
// floating-point exception flags mean nothing. docs/guide/performance.md has the measured errors.
#pragma once

#include <spanwise/detail/math/exp_log.hpp>
#include <spanwise/detail/math/sin_cos.hpp>

namespace spanwise {

/// Returns e to the power x, within 1 ulp.
SPANWISE_DETAIL_INLINE inline float exp(float x) { return detail::math::exp(x); }
/// Returns e to the power x in double precision, within 1 ulp.
SPANWISE_DETAIL_INLINE inline double exp(double x) { return detail::math::exp(x); }

/// Returns the natural logarithm, within 1 ulp.
SPANWISE_DETAIL_INLINE inline float log(float x) { return detail::math::log(x); }
/// Returns the natural logarithm in double precision, within 1 ulp.
SPANWISE_DETAIL_INLINE inline double log(double x) { return detail::math::log(x); }

/// Returns the sine, within 2 ulp for an argument of any size.
SPANWISE_DETAIL_INLINE inline float sin(float x) { return detail::math::sin(x); }
/// Returns the sine in double precision, within 2 ulp for an argument of any size.
SPANWISE_DETAIL_INLINE inline double sin(double x) { return detail::math::sin(x); }

/// Returns the cosine, within 2 ulp for an argument of any size.
SPANWISE_DETAIL_INLINE inline float cos(float x) {
  return detail::math::cos(detail::math::reduce_angle(x));
}
/// Returns the cosine in double precision, within 2 ulp for an argument of any size.
SPANWISE_DETAIL_INLINE inline double cos(double x) {
  return detail::math::cos(detail::math::reduce_angle(x));
}

/// Returns x to the power y, within 1 ulp, so a power that a float can hold is exact.
SPANWISE_DETAIL_INLINE inline float pow(float x, float y) { return detail::math::pow(x, y); }
/// Returns x to the power y in double precision, within 1 ulp.
SPANWISE_DETAIL_INLINE inline double pow(double x, double y) { return detail::math::pow(x, y); }

}  // namespace spanwise
