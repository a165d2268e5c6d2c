// Normal deviates from random bits, by Box and Muller's method.
#pragma once

#include <spanwise/detail/math/exp_log.hpp>
#include <spanwise/detail/math/sin_cos.hpp>

namespace spanwise::detail::math {

/// The two coordinates of a point at a random angle and radius.
template <class T, class Bits = typename format<T>::bits>
SPANWISE_DETAIL_MATH sine_and_cosine<T> box_muller(Bits for_radius, Bits turn) {
  constexpr int width = format<T>::width;
  constexpr T unit = T{0.5} / T(Bits{1} << (width - 1));
  // Small values keep all their bits, unlike `uniform`'s, and those make the tails.
  const T chance = fma(static_cast<T>(for_radius), unit, unit / 2);
  const T radius = sqrt(-2 * reduced_log(reduce_for_log(chance, 0)));
  // Two bits choose the quarter of the circle, so the angle needs no reduction.
  const T within = static_cast<T>(static_cast<std::make_signed_t<Bits>>(turn << 2 | 2));
  const quarter_turns<T> angle{within * (unit * constants<T>::half_pi_high),
                               static_cast<std::uint32_t>(turn >> (width - 2))};
  return {radius * reduced_sin(angle), radius * reduced_cos(angle)};
}

}  // namespace spanwise::detail::math
