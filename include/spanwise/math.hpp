// Elementary functions that give the same bits on every back end, in a body and on the host.
//
// Zeros, infinities and NaN give what C's functions give. `errno` is not set, and the
// floating-point exception flags mean nothing. docs/math.md has the measured errors.
#pragma once

#include <spanwise/detail/math/exp_log.hpp>
#include <spanwise/detail/math/sin_cos.hpp>

namespace spanwise {

/// Within 1 ulp.
SPANWISE_DETAIL_INLINE inline float exp(float x) { return detail::math::exp(x); }
SPANWISE_DETAIL_INLINE inline double exp(double x) { return detail::math::exp(x); }

/// Within 1 ulp.
SPANWISE_DETAIL_INLINE inline float log(float x) { return detail::math::log(x); }
SPANWISE_DETAIL_INLINE inline double log(double x) { return detail::math::log(x); }

/// Within 2 ulp, for an argument of any size.
SPANWISE_DETAIL_INLINE inline float sin(float x) {
  return detail::math::sin(detail::math::reduce_angle(x), detail::math::top_word(x));
}
SPANWISE_DETAIL_INLINE inline double sin(double x) {
  return detail::math::sin(detail::math::reduce_angle(x), detail::math::top_word(x));
}

/// Within 2 ulp, for an argument of any size.
SPANWISE_DETAIL_INLINE inline float cos(float x) {
  return detail::math::cos(detail::math::reduce_angle(x));
}
SPANWISE_DETAIL_INLINE inline double cos(double x) {
  return detail::math::cos(detail::math::reduce_angle(x));
}

/// Within 1 ulp, so a power that the type can hold is exact.
SPANWISE_DETAIL_INLINE inline float pow(float x, float y) { return detail::math::pow(x, y); }
SPANWISE_DETAIL_INLINE inline double pow(double x, double y) { return detail::math::pow(x, y); }

}  // namespace spanwise
