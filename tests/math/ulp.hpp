// How the math tests compare results.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

template <class T>
bool same_bits(T left, T right) {
  return std::isnan(left) ? std::isnan(right)
                          : left == right && std::signbit(left) == std::signbit(right);
}

/// The spacing of the numbers of type T at the size of `exact`.
template <class T, class Wide>
Wide ulp_at(Wide exact) {
  using limits = std::numeric_limits<T>;
  const int exponent = exact == 0 ? limits::min_exponent : std::ilogb(exact) + 1;
  return std::ldexp(Wide{1}, std::max(exponent, limits::min_exponent) - limits::digits);
}

/// Infinite for a wrong sign, or for a zero, an infinity or NaN that is not met exactly.
template <class T, class Wide>
double error_in_ulp(T result, Wide exact) {
  const auto rounded = static_cast<T>(exact);
  if (exact == 0 || !std::isfinite(rounded) || !std::isfinite(result) ||
      std::signbit(result) != std::signbit(exact))
    return same_bits(result, rounded) ? 0 : INFINITY;
  return static_cast<double>(std::abs(result - exact) / ulp_at<T>(exact));
}

/// Each size, its two neighbours, and their negatives.
template <class T>
std::vector<T> around(const std::vector<double>& sizes) {
  std::vector<T> values;
  for (const double size : sizes)
    for (const T value :
         {T(size), std::nextafter(T(size), T{0}), std::nextafter(T(size), T{INFINITY})})
      values.insert(values.end(), {value, -value});
  return values;
}

/// The sizes that C's special cases name.
template <class T>
std::vector<double> special_sizes() {
  using limits = std::numeric_limits<T>;
  return {0,
          limits::min(),
          0.5,
          1,
          1.5,
          2,
          3,
          1 / limits::epsilon(),
          2 / limits::epsilon(),
          limits::max(),
          NAN};
}
