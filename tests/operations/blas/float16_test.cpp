#include <spanwise/float16.hpp>

#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <type_traits>

namespace {

using spanwise::bf16;
using spanwise::f16;

static_assert(std::is_trivial_v<bf16> && sizeof(bf16) == 2);
static_assert(std::is_trivial_v<f16> && sizeof(f16) == 2);
static_assert(!std::is_convertible_v<float, f16> && !std::is_convertible_v<bf16, float>);
static_assert(f16(1.0F).bits == 0x3c00 && bf16(1.0F).bits == 0x3f80);
static_assert(static_cast<float>(f16::from_bits(0x7bff)) == 65504.0F);

template <class T>
constexpr int fraction_bits = std::is_same_v<T, bf16> ? 7 : 10;
template <class T>
constexpr int infinity_pattern = 0x7fff >> fraction_bits<T> << fraction_bits<T>;

/// The value of a positive pattern by IEEE 754's formula. Infinity's is the next power of two.
template <class T>
double decode(int pattern) {
  constexpr int one = 1 << fraction_bits<T>;
  constexpr int bias = infinity_pattern<T> / one / 2;
  const int exponent = pattern / one;
  const int significand = pattern % one + (exponent > 0 ? one : 0);
  return std::ldexp(significand, (exponent > 0 ? exponent : 1) - bias - fraction_bits<T>);
}

template <class T>
bool narrows_to(float value, int pattern) {
  return T(value).bits == pattern && T(-value).bits == (pattern | 0x8000);
}

}  // namespace

TEST_CASE_TEMPLATE("every 16-bit pattern widens exactly and narrows back", T, bf16, f16) {
  for (int pattern = 0; pattern < 0x10000; ++pattern) {
    CAPTURE(pattern);
    const int magnitude = pattern & 0x7fff;
    const auto wide = static_cast<float>(T::from_bits(static_cast<std::uint16_t>(pattern)));
    REQUIRE(std::signbit(wide) == (pattern != magnitude));
    if (magnitude > infinity_pattern<T>) {
      REQUIRE(std::isnan(wide));
      REQUIRE((T(wide).bits & 0x7fff) > infinity_pattern<T>);
    } else {
      REQUIRE(std::abs(wide) ==
              (magnitude < infinity_pattern<T> ? decode<T>(magnitude) : HUGE_VAL));
      REQUIRE(T(wide).bits == pattern);
    }
  }
}

TEST_CASE_TEMPLATE("narrowing rounds to nearest even around every midpoint", T, bf16, f16) {
  for (int below = 0; below < infinity_pattern<T>; ++below) {
    CAPTURE(below);
    const auto midpoint = static_cast<float>((decode<T>(below) + decode<T>(below + 1)) / 2);
    REQUIRE(narrows_to<T>(std::nextafter(midpoint, 0.0F), below));
    REQUIRE(narrows_to<T>(midpoint, below + below % 2));
    REQUIRE(narrows_to<T>(std::nextafter(midpoint, HUGE_VALF), below + 1));
  }
}

TEST_CASE_TEMPLATE("narrowing handles the ends of float's range", T, bf16, f16) {
  CHECK(narrows_to<T>(std::numeric_limits<float>::max(), infinity_pattern<T>));
  CHECK(narrows_to<T>(std::numeric_limits<float>::denorm_min(), 0));
  // NaNs whose payload is all in the bits that are dropped, or would carry into the sign.
  for (const std::uint32_t nan : {0x7f80'0001U, 0x7fff'ffffU, 0xffff'ffffU}) {
    CHECK(std::isnan(static_cast<float>(T(std::bit_cast<float>(nan)))));
  }
}
