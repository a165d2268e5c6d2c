#include <complex>
#include <cstdio>
#include <random>

#include <spanwise/reduce.hpp>
#include <spanwise/reproducible_sum.hpp>
#include <spanwise/scatter_plan.hpp>

#include "tests/math/ulp.hpp"
#include "tests/support/testing.hpp"

namespace complex_test {

using sw::index_t;
using number = std::complex<double>;

static_assert(number(1, 2) * number(3, 4) / number(0, 2) == number(5, 2.5));

/// In ulp of the exact result's size. Infinite unless its infinities, NaN and signs are met, but
/// for the signs that C leaves open.
template <class T>
double error_of(std::complex<T> result, std::complex<long double> exact, bool has_signs) {
  const long double ulp = ulp_at<T>(std::isfinite(std::abs(exact)) ? std::abs(exact) : 1);
  const auto part_error = [&](T part, long double expected) -> double {
    if (has_signs && !std::isnan(part) && std::signbit(part) != std::signbit(expected))
      return INFINITY;
    if (same_bits(std::abs(part), std::abs(static_cast<T>(expected)))) return 0;
    return std::isfinite(part - expected) ? static_cast<double>(std::abs(part - expected) / ulp)
                                          : INFINITY;
  };
  return std::max(part_error(result.real(), exact.real()), part_error(result.imag(), exact.imag()));
}

// The C library's functions for long double are the reference.
template <class T>
[[gnu::noinline]] void check_function(
    const char* name, double bound, std::complex<T> (*ours)(std::complex<T>),
    std::complex<long double> (*exact)(std::complex<long double>)) {
  using limits = std::numeric_limits<T>;
  std::vector<T> special;
  for (const T size : {T{0}, limits::denorm_min(), T(1e-20), T{0.5}, T{1}, T{2}, T{30}, T{89},
                       T{710}, T(1e20), limits::max(), limits::infinity(), limits::quiet_NaN()})
    special.insert(special.end(), {size, -size});
  std::vector<std::complex<T>> all;
  for (const T x : special)
    for (const T y : special) all.emplace_back(x, y);
  std::mt19937_64 random(1);
  const auto part = [&] {
    const int exponent =
        static_cast<int>(random() % 3 != 0 ? random() % 4 + 40 : random() % 60) - 40;
    return static_cast<T>(
        std::ldexp(static_cast<double>(static_cast<std::int64_t>(random())), exponent - 63));
  };
  for (int sample = 0; sample < (full_tests() ? 1'000'000 : 300); ++sample)
    all.push_back({part(), part()});

  double worst = 0;
  std::complex<T> worst_at;
  for (const std::complex<T> z : all) {
    const std::complex<long double> expected = exact(z);
    const bool has_signs = std::isfinite(z.real()) && std::isfinite(z.imag());
    const double error = error_of(ours(z), expected, has_signs);
    if (error > worst) worst = error, worst_at = z;
  }
  if (full_tests()) std::printf("complex %s in f%zu: %.2f ulp\n", name, 8 * sizeof(T), worst);
  INFO(std::string(name), " at ", worst_at.real(), ", ", worst_at.imag());
  CHECK(worst < bound);
}

TEST_CASE_TEMPLATE("complex functions keep their bounds, branch cuts and special values", T, float,
                   double) {
#define CHECK_FUNCTION(name, bound)                                     \
  check_function<T>(                                                    \
      #name, bound, [](auto z) -> decltype(z) { return std::name(z); }, \
      [](auto z) -> decltype(z) { return std::name(z); })
  CHECK_FUNCTION(abs, 1);
  CHECK_FUNCTION(arg, 2);
  CHECK_FUNCTION(proj, 0.5);
  CHECK_FUNCTION(sqrt, 2);
  CHECK_FUNCTION(exp, 3);
  CHECK_FUNCTION(log, 4);
  CHECK_FUNCTION(sin, 4);
  CHECK_FUNCTION(cos, 4);
  CHECK_FUNCTION(tan, 8);
  CHECK_FUNCTION(sinh, 4);
  CHECK_FUNCTION(cosh, 4);
  CHECK_FUNCTION(tanh, 8);
  CHECK_FUNCTION(asin, 5);
  CHECK_FUNCTION(acos, 5);
  CHECK_FUNCTION(atan, 5);
  CHECK_FUNCTION(asinh, 5);
  CHECK_FUNCTION(acosh, 5);
  CHECK_FUNCTION(atanh, 5);
}

TEST_CASE("complex products, quotients and powers are accurate at any scale, and keep infinities") {
  const std::vector<double> parts = varied_values(400);
  double worst = 0;
  for (std::size_t i = 0; i < parts.size(); i += 4)
    for (const double scale : {1.0, 0x1p-1040, 0x1p900}) {
      const number a = number(parts[i], parts[i + 1]) * scale, b(parts[i + 2], parts[i + 3]);
      const std::complex<long double> wide = a;
      worst =
          std::max({worst, error_of(a * b, wide * std::complex<long double>(b), false),
                    error_of(a / (b * scale), wide / std::complex<long double>(b * scale), false)});
    }
  CHECK(worst < 3);
  CHECK(error_of(std::pow(number(1, 2), number(0.5, -1)),
                 std::pow(std::complex(1.0L, 2.0L), std::complex(0.5L, -1.0L)), true) < 4);
  const number infinite(INFINITY, NAN), finite(1, 2);
  CHECK(std::isinf(std::abs(infinite * finite)));
  CHECK(std::isinf(std::abs(infinite / finite)));
  CHECK(std::isinf(std::abs(finite / number())));
  CHECK(finite / infinite == number());
  CHECK(std::isnan(std::abs(infinite / infinite)));
}

TEST_CASE("a complex number can be captured, summed and scattered") {
  constexpr index_t count = 5000, bins = 7;
  const std::vector<double> values = varied_values(count);
  const number factor(0.5, -3);
  number plain, reproducible;
  std::vector<number> planned(count + 1), fixed(bins, number(1, 2));
  std::vector<std::complex<float>> atomic(bins);
  const sw::scatter_plan<2> plan(test_queue(), count, {0, 1}, count + 1);
  sw::launch(
      test_queue(),
      sw::args(sw::read(sw::elements(values)), sw::reduce(sw::sum, plain),
               sw::reduce(sw::reproducible_sum, reproducible), sw::add_into(planned, plan),
               sw::add_into(fixed, sw::fixed_point{20}), sw::add_into(atomic, sw::unordered)),
      [factor](index_t i, double x, auto sum, auto any_order, auto& by_plan, auto in_fixed_point,
               auto unordered) {
        sum += factor;
        any_order += factor * x;
        by_plan.add(0, factor * x);
        by_plan.add(1, factor);
        in_fixed_point.add(i % bins, factor * double(i));
        unordered.add(i % bins, std::complex<float>(factor));
      });

  sw::reproducible_accumulator real, imaginary;
  std::vector<number> expected_planned(count + 1), expected_fixed(bins, number(1, 2));
  std::vector<std::complex<float>> expected_atomic(bins);
  for (index_t i = 0; i < count; ++i) {
    real.add(factor.real() * values[i]);
    imaginary.add(factor.imag() * values[i]);
    expected_planned[i] += factor * values[i];
    expected_planned[i + 1] += factor;
    expected_fixed[i % bins] += factor * double(i);
    expected_atomic[i % bins] += factor;
  }
  CHECK(plain == factor * double{count});
  CHECK(reproducible == number(real.value(), imaginary.value()));
  CHECK(planned == expected_planned);
  CHECK(fixed == expected_fixed);
  CHECK(atomic == expected_atomic);
}

TEST_CASE("an imaginary part that overflows its fixed point is reported") {
  std::vector<number> sums(2);
  check_error(sw::errc::kernel_failure, "fixed-point sum for element 1", [&] {
    sw::launch(test_queue(), sw::args(sw::items(4), sw::add_into(sums, sw::fixed_point{60})),
               [](index_t, auto into) { into.add(1, {1, 3}); });
  });
}

}  // namespace complex_test
