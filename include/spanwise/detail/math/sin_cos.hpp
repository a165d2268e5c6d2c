// sin and cos, for arguments of any size.
#pragma once

#include <spanwise/detail/math/constants.hpp>

namespace spanwise::detail::math {

/// An angle of `quarters` pi / 2 + r, where r is at most about pi / 4 in size.
template <class T>
struct quarter_turns {
  T r;
  std::uint32_t quarters;  ///< Only the lowest two bits count.
  T r_low = 0;             ///< What r lacks, where that is known.
};

/// For x of at least 1, by Payne and Hanek's method: x times 2 / pi modulo 4, in integers, from the
/// 192 bits of 2 / pi that matter at the exponent of x.
[[gnu::noinline, gnu::cold]] SPANWISE_DETAIL_MATH_CONSTEXPR quarter_turns<double> reduce_huge_angle(
    double x) {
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
  const double small = fma(high, c::half_pi_middle, low * c::half_pi_high);
  const double r = fma(high, c::half_pi_high, small);
  return {r, static_cast<std::uint32_t>((turns + (wide{1} << 125)) >> 126),
          fma(high, c::half_pi_high, -r) + small};
}

template <class T>
inline constexpr T least_huge_angle = T(sizeof(T) == 4 ? 0x1p16 : 0x1p30);

/// For x from 0 to below `least_huge_angle`.
template <class T>
SPANWISE_DETAIL_MATH quarter_turns<T> reduce_moderate_angle(T x) {
  using c = constants<T>;
  const auto [k, quarters] = nearest_integer(x, c::two_over_pi);
  return {fma(k, -c::half_pi_low, fma(k, -c::half_pi_middle, fma(k, -c::half_pi_high, x))),
          quarters};
}

/// Of the size of x.
template <class T>
SPANWISE_DETAIL_MATH quarter_turns<T> reduce_angle(T x) {
  quarter_turns<T> angle = reduce_moderate_angle(abs(x));
  if (!(abs(x) < least_huge_angle<T>)) [[unlikely]] {
    const quarter_turns<double> huge = reduce_huge_angle(abs(x));
    angle = {static_cast<T>(huge.r), huge.quarters};
  }
  return angle;
}

/// Both polynomials cost a GPU less than choosing each coefficient, and a sine and a cosine of one
/// angle then share all their work. The top bit of `sign` negates the result.
template <class T>
SPANWISE_DETAIL_MATH T reduced_sin(quarter_turns<T> angle, std::uint32_t sign = 0) {
  const T r = angle.r, square = r * r;
  const T sine = fma(r * square, constants<T>::sin_tail(square), r);
  const T cosine = fma(square, constants<T>::cos_tail(square), T{1});
  const T value = angle.quarters % 2 == 0 ? sine : cosine;
  return with_top_word(value, top_word(value) ^ ((angle.quarters << 30 ^ sign) & 1U << 31));
}

template <class T>
SPANWISE_DETAIL_MATH T sin(T x) {
  if (!gpu_pass && is_zero_or_subnormal(x)) [[unlikely]]
    return x;
  return reduced_sin(reduce_angle(x), top_word(x));
}

template <class T>
SPANWISE_DETAIL_MATH T reduced_cos(quarter_turns<T> angle) {
  return reduced_sin(quarter_turns<T>{angle.r, angle.quarters + 1});
}

template <class T>
SPANWISE_DETAIL_MATH T cos(T x) {
  return reduced_cos(reduce_angle(x));
}

template <class T>
struct sine_and_cosine {
  T sine, cosine;
};

template <class T>
SPANWISE_DETAIL_MATH sine_and_cosine<T> sincos(T x) {
  const quarter_turns<T> angle = reduce_angle(x);
  return {unless_subnormal(x, reduced_sin(angle, top_word(x))), reduced_cos(angle)};
}

}  // namespace spanwise::detail::math
