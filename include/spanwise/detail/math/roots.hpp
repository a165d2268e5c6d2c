// cbrt and hypot.
#pragma once

#include <spanwise/detail/math/division.hpp>
#include <spanwise/detail/math/polynomials.hpp>

namespace spanwise::detail::math {

// y approaches 1 / cbrt(x), which needs no division.
template <class T>
SPANWISE_DETAIL_MATH T cbrt(T x) {
  T size = abs(x), scale = 1;
  if (!is_between(size, T(sizeof(T) == 4 ? 0x1p-70 : 0x1p-900), format<T>::infinity)) [[unlikely]] {
    if (is_zero(x) || !(size < format<T>::infinity)) return x;
    size = any_raised(size) * T(0x1p86);
    scale = T(0x1p-50);
  }
  // A third of the bits is a third of a rough logarithm. The offset centres its error of 3.4%.
  constexpr std::uint32_t one = top_word(T{1}), offset = 0.0662 * (1 << exponent_shift<T>);
  T y = with_top_word(T{0}, one + one / 3 - offset - top_word(size) / 3);
  const T shortfall = fma(-size * y, y * y, T{1});
  y = fma(y * shortfall, fits<T>::inverse_cbrt_tail(shortfall), y);
  constexpr T third = T{1} / 3;
  if constexpr (sizeof(T) == 8) y = fma(y * third, fma(-size * y, y * y, T{1}), y);
  const T square = y * y, estimate = size * square;
  const T result = fma(fma(-estimate * estimate, estimate, size), square * third, estimate);
  return result * copysign(scale, x);
}

/// For 0 <= `small` <= `large`. As 2 a b + (a - b)^2 is also the sum of the squares, the square
/// that is rounded need be no more than a fifth of it.
template <class T>
SPANWISE_DETAIL_MATH T moderate_hypot(T large, T small) {
  const T gap = large - small;
  const bool are_close = gap < small;
  const T least = are_close ? gap : small;
  // The addend keeps the square normal, so that it breaks a tie even under flush-to-zero.
  const T square = fma(least, least, std::numeric_limits<T>::min());
  return root(fma(large, are_close ? 2 * small : large, square));
}

template <class T>
SPANWISE_DETAIL_MATH T hypot(T x, T y) {
  constexpr T low = T(sizeof(T) == 4 ? 0x1p-44 : 0x1p-450),
              high = T(sizeof(T) == 4 ? 0x1p60 : 0x1p450);
  constexpr T infinity = format<T>::infinity;
  constexpr T step = T(sizeof(T) == 4 ? 0x1p40 : 0x1p560);
  const auto [large, small] = by_size(x, y);
  if (is_between(large, low, high)) [[likely]]
    return moderate_hypot(large, small);

  if (!(large < infinity)) return small == infinity ? small : large;
  if (is_zero(small)) return large;
  const bool is_tiny = large < 1;
  const auto moderate = [&](T size) SPANWISE_DETAIL_INLINE {
    return is_tiny ? any_raised(size) * step : size * (T(0x1p-64) / step);
  };
  const T result = moderate_hypot(moderate(large), moderate(small));
  return is_tiny ? lowered(result / step) : result * (T(0x1p64) * step);
}

}  // namespace spanwise::detail::math
