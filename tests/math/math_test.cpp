#include <mpfr.h>

#include <cmath>
#include <cstdio>
#include <numbers>
#include <random>

#include <spanwise/launch.hpp>
#include <spanwise/math.hpp>

#include "tests/support/testing.hpp"

namespace math_test {

using sw::index_t;

enum class function { exp, log, sin, cos, pow };
constexpr const char* names[] = {"exp", "log", "sin", "cos", "pow"};

/// In ulp, as math.hpp promises.
double bound_of(function f) { return f == function::sin || f == function::cos ? 2 : 1; }

template <class T>
T ours(function f, T x, T y) {
  if (f == function::exp) return sw::exp(x);
  if (f == function::log) return sw::log(x);
  if (f == function::pow) return sw::pow(x, y);
  return f == function::sin ? sw::sin(x) : sw::cos(x);
}

double from_c(function f, double x, double y) {
  if (f == function::exp) return std::exp(x);
  if (f == function::log) return std::log(x);
  if (f == function::pow) return std::pow(x, y);
  return f == function::sin ? std::sin(x) : std::cos(x);
}

/// Rounded to 64 bits, so within 2^-12 ulp of a `double`.
long double from_mpfr(function f, double x, double y) {
  MPFR_DECL_INIT(first, 53);
  MPFR_DECL_INIT(second, 53);
  MPFR_DECL_INIT(result, 64);
  mpfr_set_d(first, x, MPFR_RNDN);
  mpfr_set_d(second, y, MPFR_RNDN);
  if (f == function::exp) mpfr_exp(result, first, MPFR_RNDN);
  if (f == function::log) mpfr_log(result, first, MPFR_RNDN);
  if (f == function::sin) mpfr_sin(result, first, MPFR_RNDN);
  if (f == function::cos) mpfr_cos(result, first, MPFR_RNDN);
  if (f == function::pow) mpfr_pow(result, first, second, MPFR_RNDN);
  return mpfr_get_ld(result, MPFR_RNDN);
}

template <class T>
bool same_bits(T left, T right) {
  return std::isnan(left) ? std::isnan(right)
                          : left == right && std::signbit(left) == std::signbit(right);
}

/// Infinite for a wrong sign, or for a zero, an infinity or NaN that is not met exactly.
template <class T, class Wide>
double error_in_ulp(T result, Wide exact) {
  using limits = std::numeric_limits<T>;
  const auto rounded = static_cast<T>(exact);
  if (exact == 0 || !std::isfinite(rounded) || !std::isfinite(result) ||
      std::signbit(result) != std::signbit(exact))
    return same_bits(result, rounded) ? 0 : INFINITY;
  const int exponent = std::max(std::ilogb(exact) + 1, limits::min_exponent);
  return static_cast<double>(std::ldexp(std::abs(result - exact), limits::digits - exponent));
}

template <class T>
using arguments = std::vector<std::array<T, 2>>;

template <class T>
std::vector<T> on_queue(function f, const arguments<T>& given) {
  std::vector<T> results(given.size());
  sw::launch(test_queue(),
             sw::args(sw::overwrite(sw::elements(results)), sw::read(sw::elements(given))),
             [f](index_t, T& result, std::array<T, 2> own) { result = ours(f, own[0], own[1]); });
  return results;
}

struct worst_case {
  double error = 0, x = 0, y = 0;

  void add(const worst_case& other) { *this = other.error > error ? other : *this; }

  void check(function f, std::size_t type_bytes) const {
    char text[120];
    std::snprintf(text, sizeof text, "%s in f%zu: %.3f ulp at %a, %a", names[static_cast<int>(f)],
                  8 * type_bytes, error, x, y);
    if (full_tests()) std::puts(text);
    INFO(std::string(text));
    CHECK(error < bound_of(f));
  }
};

template <class T>
void check_against_mpfr(function f, const arguments<T>& given) {
  const std::vector<T> results = on_queue(f, given);
  worst_case worst;
  index_t unlike_the_host = 0;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const auto [x, y] = given[i];
    worst.add({error_in_ulp(results[i], from_mpfr(f, x, y)), x, y});
    unlike_the_host += same_bits(results[i], ours(f, x, y)) ? 0 : 1;
  }
  worst.check(f, sizeof(T));
  CHECK(unlike_the_host == 0);
}

/// Every pair of the values that C's special cases name, or at which the code takes another path.
template <class T>
arguments<T> special_arguments() {
  using limits = std::numeric_limits<T>;
  std::vector<T> values;
  for (const T size : std::initializer_list<T>{0,
                                               limits::denorm_min(),
                                               limits::min(),
                                               0.5,
                                               1,
                                               1.5,
                                               2,
                                               3,
                                               87,
                                               127,
                                               708,
                                               748,
                                               0x1p16,
                                               0x1p30,
                                               1 / limits::epsilon(),
                                               2 / limits::epsilon(),
                                               std::log(limits::max()),
                                               std::log(limits::denorm_min()),
                                               limits::max(),
                                               limits::infinity(),
                                               limits::quiet_NaN()})
    for (const T value : {size, std::nextafter(size, T{0}), std::nextafter(size, limits::max())})
      values.insert(values.end(), {value, -value});
  arguments<T> pairs;
  for (const T x : values)
    for (const T y : values) pairs.push_back({x, y});
  return pairs;
}

/// Any bits, and then where the function is hardest.
template <class T>
arguments<T> sampled_arguments(function f) {
  using bits = decltype(sw::detail::math::bits_of(T{}));
  std::mt19937_64 random(static_cast<int>(f));
  const auto any = [&] { return std::bit_cast<T>(static_cast<bits>(random())); };
  const auto between = [&](double low, double high) {
    return static_cast<T>(std::uniform_real_distribution(low, high)(random));
  };
  const double reach = 2 - std::log(std::numeric_limits<T>::denorm_min());
  arguments<T> all;
  for (int sample = 0; sample < (full_tests() ? 1'000'000 : 4'000); ++sample) {
    const T small = std::ldexp(between(-1, 1), -static_cast<int>(random() % 50));
    if (f == function::pow) {
      for (const T x : {std::abs(any()), between(0.7, 1.42), 1 + small})
        all.push_back({x, between(-reach, reach) / std::log(x)});
      all.push_back({between(-9, 9), std::round(between(-40, 40))});
    } else if (f == function::exp || f == function::log) {
      all.insert(all.end(), {{any()},
                             {between(0, 3)},
                             {between(-reach, reach)},
                             {f == function::log ? 1 + small : small}});
    } else {
      const T near_an_axis =
          static_cast<T>(std::numbers::pi_v<long double> / 2 * (random() >> (30 + random() % 34)));
      all.insert(all.end(), {{any()}, {between(-7, 7)}, {near_an_axis}, {small * T(0x1p31)}});
    }
  }
  // Of all doubles, this is the nearest to a multiple of pi / 2.
  if constexpr (sizeof(T) == 8) all.push_back({std::ldexp(6381956970095103.0, 797), 1});
  return all;
}

TEST_CASE_TEMPLATE("math functions keep their bounds and C's special cases, with the host's bits",
                   T, float, double) {
  for (const function f :
       {function::exp, function::log, function::sin, function::cos, function::pow}) {
    arguments<T> all = sampled_arguments<T>(f);
    for (const std::array<T, 2>& special : special_arguments<T>())
      if (f == function::pow || special[1] == 3) all.push_back(special);
    check_against_mpfr(f, all);
  }
}

TEST_CASE("the measure of error sees a wrong result") {
  const long double third = 1.0L / 3;
  CHECK(error_in_ulp(1.0F / 3, third) < 0.5);
  CHECK(error_in_ulp(std::nextafter(1.0F / 3, 1.0F), third) > 1);
  CHECK(error_in_ulp(0.0, -0.0L) > 2);
  CHECK(error_in_ulp(NAN, third) > 2);
}

// MPFR would take hours for every float, and C's double functions have 29 bits to spare.
TEST_CASE("floats across the whole range keep the bounds; in the long form, all of them do") {
  constexpr std::uint64_t batch = 1 << 18;
  const std::uint64_t step = full_tests() ? 1 : 16'411;
  for (const function f : {function::exp, function::log, function::sin, function::cos}) {
    worst_case worst;
    for (std::uint64_t bits = 0; bits >> 32 == 0;) {
      arguments<float> given;
      for (; bits >> 32 == 0 && given.size() < batch; bits += step)
        given.push_back({std::bit_cast<float>(static_cast<std::uint32_t>(bits))});
      const std::vector<float> results = on_queue(f, given);
      for (std::size_t i = 0; i < given.size(); ++i)
        worst.add({error_in_ulp(results[i], from_c(f, given[i][0], 0)), given[i][0]});
    }
    worst.check(f, sizeof(float));
  }
}

}  // namespace math_test
