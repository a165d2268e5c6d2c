// Elementary functions that give the same bits on every back end, in a body and on the host.
//
// Zeros, infinities and NaN give what C's functions give. `errno` is not set, and the
// floating-point exception flags mean nothing. docs/math.md has the measured errors.
#pragma once

#include <spanwise/detail/math/exp_log.hpp>
#include <spanwise/detail/math/sin_cos.hpp>

namespace spanwise {

/// e to the power x, within 1 ulp.
SPANWISE_DETAIL_INLINE inline float exp(float x) { return detail::math::exp(x); }
/// The same in double precision.
SPANWISE_DETAIL_INLINE inline double exp(double x) { return detail::math::exp(x); }

/// The natural logarithm, within 1 ulp.
SPANWISE_DETAIL_INLINE inline float log(float x) { return detail::math::log(x); }
/// The same in double precision.
SPANWISE_DETAIL_INLINE inline double log(double x) { return detail::math::log(x); }

/// The sine, within 2 ulp for an argument of any size.
SPANWISE_DETAIL_INLINE inline float sin(float x) { return detail::math::sin(x); }
/// The same in double precision.
SPANWISE_DETAIL_INLINE inline double sin(double x) { return detail::math::sin(x); }

/// The cosine, within 2 ulp for an argument of any size.
SPANWISE_DETAIL_INLINE inline float cos(float x) {
  return detail::math::cos(detail::math::reduce_angle(x));
}
/// The same in double precision.
SPANWISE_DETAIL_INLINE inline double cos(double x) {
  return detail::math::cos(detail::math::reduce_angle(x));
}

/// x to the power y, within 1 ulp, so a power that the type can hold is exact.
SPANWISE_DETAIL_INLINE inline float pow(float x, float y) { return detail::math::pow(x, y); }
/// The same in double precision.
SPANWISE_DETAIL_INLINE inline double pow(double x, double y) { return detail::math::pow(x, y); }

}  // namespace spanwise
