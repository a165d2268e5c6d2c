// sin and cos, for arguments of any size.
#pragma once

#include <spanwise/detail/math/constants.hpp>

namespace spanwise::detail::math {

/// An angle of `quarters` pi / 2 + r, where r is at most about pi / 4 in size.
template <class T>
struct quarter_turns {
  T r;
  std::uint32_t quarters;  ///< Only the lowest two bits count.
};

/// For x of at least 1, by Payne and Hanek's method: x times 2 / pi modulo 4, in integers, from the
/// 192 bits of 2 / pi that matter at the exponent of x.
[[gnu::noinline, gnu::cold]] inline quarter_turns<double> reduce_huge_angle(double x) {
  __extension__ using wide = unsigned __int128;
  using c = constants<double>;
  if (!(x < format<double>::infinity)) return {format<double>::not_a_number, 0};

  constexpr std::uint64_t hidden_bit = std::uint64_t{1} << 52;
  const std::uint64_t significand = bits_of(x) % hidden_bit + hidden_bit;
  const int exponent = static_cast<int>(bits_of(x) / hidden_bit) - 1075;
  const int word = (exponent + 62) / 64, skipped = (exponent + 62) % 64;
  const auto times_word = [&](int number) {
    const std::uint64_t high = word_of_two_over_pi(word + number);
    const std::uint64_t low = word_of_two_over_pi(word + number + 1);
    return wide{significand} * (high << skipped | low >> 1 >> (63 - skipped));
  };
  const wide turns = (times_word(0) << 64) + times_word(1) + (times_word(2) >> 64);

  // The rest, from -1/2 to 1/2 of a quarter, in three pieces that convert exactly.
  const wide rest = turns << 2;
  const auto piece = [&](int shift) {
    return static_cast<double>(static_cast<std::int64_t>(rest >> shift & ((wide{1} << 43) - 1)));
  };
  const double first = static_cast<double>(static_cast<std::int64_t>(rest >> 64) >> 22) * 0x1p-42;
  const double second = piece(43) * 0x1p-85, high = first + second;
  const double low = fma(piece(0), 0x1p-128, (first - high) + second);
  return {fma(high, c::half_pi_high, fma(high, c::half_pi_middle, low * c::half_pi_high)),
          static_cast<std::uint32_t>((turns + (wide{1} << 125)) >> 126)};
}

/// For x from 0 to below 2^16, or 2^30 in double precision.
template <class T>
SPANWISE_DETAIL_INLINE inline quarter_turns<T> reduce_moderate_angle(T x) {
  using c = constants<T>;
  const T rounded = fma(x, c::two_over_pi, format<T>::rounder), k = rounded - format<T>::rounder;
  return {fma(k, -c::half_pi_low, fma(k, -c::half_pi_middle, fma(k, -c::half_pi_high, x))),
          static_cast<std::uint32_t>(bits_of(rounded))};
}

/// Of the size of x.
template <class T>
SPANWISE_DETAIL_INLINE inline quarter_turns<T> reduce_angle(T x) {
  quarter_turns<T> angle = reduce_moderate_angle(abs(x));
  if (!(abs(x) < T(sizeof(T) == 4 ? 0x1p16 : 0x1p30))) [[unlikely]] {
    const quarter_turns<double> huge = reduce_huge_angle(abs(x));
    angle = {static_cast<T>(huge.r), huge.quarters};
  }
  return angle;
}

/// Both polynomials cost a GPU less than choosing each coefficient, and a sine and a cosine of one
/// angle then share all their work. The top bit of `sign` negates the result.
template <class T>
SPANWISE_DETAIL_INLINE inline T sin(quarter_turns<T> angle, std::uint32_t sign = 0) {
  const T r = angle.r, square = r * r;
  const T sine = fma(r * square, constants<T>::sin_tail(square), r);
  const T cosine = fma(square, constants<T>::cos_tail(square), T{1});
  const T value = angle.quarters % 2 == 0 ? sine : cosine;
  return with_top_word(value, top_word(value) ^ ((angle.quarters << 30 ^ sign) & 1U << 31));
}

template <std::floating_point T>
SPANWISE_DETAIL_INLINE inline T sin(T x) {
  const T sine = sin(reduce_angle(x), top_word(x));
  return !gpu_pass && is_zero_or_subnormal(x) ? x : sine;
}

template <class T>
SPANWISE_DETAIL_INLINE inline T cos(quarter_turns<T> angle) {
  return sin(quarter_turns<T>{angle.r, angle.quarters + 1});
}

}  // namespace spanwise::detail::math
