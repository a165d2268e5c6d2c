#include <dlfcn.h>
#include <mpfr.h>

#include <cstdio>
#include <numbers>
#include <random>

#include <spanwise/launch.hpp>
#include <spanwise/math.hpp>
#include <spanwise/reduce.hpp>

#include "tests/math/ulp.hpp"
#include "tests/support/testing.hpp"

namespace math_test {

using sw::index_t;

// Each function with its bound in ulp, as math.hpp promises it, and how it is called.
// clang-format off
#define FUNCTIONS(F) \
  F(exp, 1, sw::exp(x)) \
  F(exp2, 1, sw::exp2(x)) \
  F(exp10, 1, c_exp10(x)) \
  F(expm1, 1, sw::expm1(x)) \
  F(log, 1, sw::log(x)) \
  F(log2, 1, sw::log2(x)) \
  F(log10, 1, sw::log10(x)) \
  F(log1p, 1, sw::log1p(x)) \
  F(cbrt, 1, sw::cbrt(x)) \
  F(sin, 2, sw::sin(x)) \
  F(cos, 2, sw::cos(x)) \
  F(tan, 2, sw::tan(x)) \
  F(asin, 2, sw::asin(x)) \
  F(acos, 2, sw::acos(x)) \
  F(atan, 2, sw::atan(x)) \
  F(sinh, 2, sw::sinh(x)) \
  F(cosh, 2, sw::cosh(x)) \
  F(tanh, 2, sw::tanh(x)) \
  F(asinh, 2, sw::asinh(x)) \
  F(acosh, 2, sw::acosh(x)) \
  F(atanh, 2, sw::atanh(x)) \
  F(erf, 2, sw::erf(x)) \
  F(erfc, 4, sw::erfc(x)) \
  F(tgamma, 4, sw::tgamma(x)) \
  F(lgamma, 4, sw::lgamma(x)) \
  F(pow, 1, sw::pow(x, y)) \
  F(hypot, 1, sw::hypot(x, y)) \
  F(atan2, 2, sw::atan2(x, y))
// clang-format on

#define NAME(name, bound, call) name,
enum class function { FUNCTIONS(NAME) };

float c_exp10(float x) { return exp10f(x); }
double c_exp10(double x) { return exp10(x); }

template <class T>
[[gnu::noinline]] T ours(function f, T x, T y) {
#define CALL(name, bound, call) \
  if (f == function::name) return call;
  FUNCTIONS(CALL)
  return 0;
}

using mpfr_unary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
using mpfr_binary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

struct description {
  function which;
  std::string name;
  double bound;
  void* in_mpfr = dlsym(RTLD_DEFAULT, ("mpfr_" + (name == "tgamma" ? "gamma" : name)).c_str());

  bool has_two_arguments() const { return which >= function::pow; }

  /// 1 for an even function, -1 for an odd one, and otherwise 0.
  int parity() const {
    using enum function;
    for (const function odd : {cbrt, sin, tan, asin, atan, sinh, tanh, asinh, atanh, erf})
      if (which == odd) return -1;
    return which == cos || which == cosh ? 1 : 0;
  }
};

std::vector<description> descriptions() {
#define DESCRIBE(name, bound, call) {function::name, #name, bound},
  return {FUNCTIONS(DESCRIBE)};
}

/// Rounded to 64 bits, so within 2^-12 ulp of a `double`.
long double from_mpfr(const description& f, double x, double y) {
  MPFR_DECL_INIT(first, 53);
  MPFR_DECL_INIT(second, 53);
  MPFR_DECL_INIT(result, 64);
  mpfr_set_d(first, x, MPFR_RNDN);
  mpfr_set_d(second, y, MPFR_RNDN);
  if (int sign = 0; f.which == function::lgamma) {
    mpfr_lgamma(result, &sign, first, MPFR_RNDN);
  } else if (f.has_two_arguments()) {
    reinterpret_cast<mpfr_binary>(f.in_mpfr)(result, first, second, MPFR_RNDN);
  } else {
    reinterpret_cast<mpfr_unary>(f.in_mpfr)(result, first, MPFR_RNDN);
  }
  return mpfr_get_ld(result, MPFR_RNDN);
}

template <class T, class Wide>
double error_of(function f, T x, T result, Wide exact) {
  if (f == function::lgamma && x < -2 && std::abs(exact) < 1 && std::isfinite(result))
    return static_cast<double>(std::abs(result - exact) / std::numeric_limits<T>::epsilon());
  return error_in_ulp(result, exact);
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

  void check(const description& f, const char* type) const {
    char text[120];
    std::snprintf(text, sizeof text, "%s in %s: %.3f ulp at %a, %a", f.name.c_str(), type, error, x,
                  y);
    if (full_tests()) std::puts(text);
    INFO(std::string(text));
    CHECK(error < f.bound);
  }
};

/// Calls `judge(i, worst)` for each i below `count`; in the long form, on all threads.
void find_worst(worst_case& worst, std::size_t count, const auto& judge) {
  const worst_case so_far = worst;
#pragma omp parallel if (full_tests())
  {
    worst_case own = so_far;
#pragma omp for schedule(dynamic, 4096)
    for (std::size_t i = 0; i < count; ++i) judge(i, own);
#pragma omp critical
    worst.add(own);
  }
}

template <class T>
void check_against_mpfr(const description& f, const arguments<T>& given) {
  const std::vector<T> results = on_queue(f.which, given);
  worst_case worst;
  find_worst(worst, given.size(), [&](std::size_t i, worst_case& own) {
    const T x = given[i][0], y = given[i][1];
    own.add({error_of(f.which, x, results[i], from_mpfr(f, x, y)), x, y});
  });
  index_t unlike_the_host = 0;
  for (std::size_t i = 0; i < given.size(); ++i)
    unlike_the_host += same_bits(results[i], ours(f.which, given[i][0], given[i][1])) ? 0 : 1;
  worst.check(f, sizeof(T) == 4 ? "float" : "double");
  CHECK_MESSAGE(unlike_the_host == 0, f.name);
}

/// The values that C's special cases name, or at which the code takes another path.
template <class T>
arguments<T> special_arguments(const description& f) {
  using limits = std::numeric_limits<T>;
  std::vector<double> sizes = special_sizes<T>();
  arguments<T> all;
  if (f.has_two_arguments()) {
    sizes.insert(sizes.end(),
                 {sizeof(T) == 4 ? 0x1p-44 : 0x1p-450, sizeof(T) == 4 ? 0x1p60 : 0x1p450});
    for (const T x : around<T>(sizes))
      for (const T y : around<T>(sizes)) all.push_back({x, y});
    return all;
  }
  sizes.insert(sizes.end(), {0x1p-900,
                             0x1p-70,
                             0x1p-60,
                             0.625,
                             4,
                             6,
                             10.0625,
                             14.5,
                             16,
                             20,
                             23.5,
                             27.25,
                             36,
                             50,
                             64,
                             86,
                             87,
                             126,
                             127,
                             150,
                             200,
                             707,
                             708,
                             748,
                             1022,
                             1075,
                             0x1p16,
                             0x1p30,
                             0x1p60,
                             std::log(limits::max()),
                             -std::log(limits::denorm_min()),
                             limits::max_exponent});
  // lgamma and tgamma overflow from here on.
  sizes.push_back(sizeof(T) == 4 ? 0x1.895f1cp121 : 0x1.754d9278b51a8p1014);
  sizes.push_back(sizeof(T) == 4 ? 0x1.18522p5 : 0x1.573fae561f648p7);
  // As do sinh and cosh, and exp10.
  sizes.push_back(std::log(2.0) + std::log(double{limits::max()}));
  sizes.push_back(std::log10(double{limits::max()}));
  for (const T x : around<T>(sizes)) all.push_back({x, 0});
  // Of all doubles, this is the nearest to a multiple of pi / 2.
  if constexpr (sizeof(T) == 8) all.push_back({std::ldexp(6381956970095103.0, 797), 0});
  return all;
}

/// Any bits, and then where functions are hardest.
template <class T>
void add_samples(function f, arguments<T>& all) {
  using bits = decltype(sw::detail::math::bits_of(T{}));
  std::mt19937_64 random(static_cast<int>(f));
  const auto any = [&] { return std::bit_cast<T>(static_cast<bits>(random())); };
  const auto within = [&](double size) {
    return static_cast<T>(std::uniform_real_distribution(-size, size)(random));
  };
  const double reach = 2 - std::log(std::numeric_limits<T>::denorm_min());
  // The long form tries every float elsewhere.
  const bool needs_many = full_tests() && (sizeof(T) == 8 || f >= function::pow);
  for (int sample = 0; sample < (needs_many ? 250'000 : 100); ++sample) {
    const T small = std::ldexp(within(1), -static_cast<int>(random() % 50));
    if (f == function::pow) {
      for (const T x : {std::abs(any()), T(1.06) + within(0.36), T(1.06) + within(0.36), 1 + small})
        all.insert(all.end(),
                   {{x, within(reach) / std::log(x)}, {within(9), std::round(within(40))}});
    } else if (f > function::pow) {
      for (const T x : {any(), within(2), small, std::numeric_limits<T>::min() * within(4)})
        all.insert(all.end(), {{x, any()}, {x, x * within(2)}});
    } else {
      const T near_an_axis =
          static_cast<T>(std::numbers::pi_v<long double> / 2 * (random() >> (30 + random() % 34)));
      for (const T x : {any(), within(1), within(4), within(30), within(reach) * within(1.5),
                        small * T(0x1p20), std::round(within(5)) + small, near_an_axis})
        all.push_back({x, 0});
    }
  }
}

TEST_CASE_TEMPLATE("math functions keep their bounds and C's special cases, with the host's bits",
                   T, float, double) {
  for (const description& f : descriptions()) {
    arguments<T> all = special_arguments<T>(f);
    add_samples(f.which, all);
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

// MPFR would take days for every float. The C library's double functions have 29 bits to spare, so
// they pick the arguments that may be the worst so far, and MPFR judges those.
TEST_CASE("floats across the whole range keep the bounds; in the long form, all of them do") {
  const std::uint32_t step = full_tests() ? 1 : 131'101;
  std::vector<std::array<float, 2>> results(full_tests() ? 1 << 20 : (1U << 31) / step);
  for (const description& f : descriptions()) {
    if (f.has_two_arguments()) continue;
    const auto from_c = reinterpret_cast<double (*)(double)>(dlsym(RTLD_DEFAULT, f.name.c_str()));
    worst_case worst;
    for (std::uint64_t first = 0; first + (results.size() - 1) * step < 1U << 31;
         first += results.size() * step) {
      const auto size_at = [first, step](std::uint64_t i) {
        return std::bit_cast<float>(static_cast<std::uint32_t>(first + i * step));
      };
      sw::launch(test_queue(), sw::args(sw::overwrite(sw::elements(results))),
                 [size_at, which = f.which](index_t i, std::array<float, 2>& both) {
                   both = {ours(which, size_at(i), 0.0F), ours(which, -size_at(i), 0.0F)};
                 });
      find_worst(worst, results.size(), [&](std::size_t i, worst_case& own) {
        const auto judge = [&](float x, float result, double estimate) {
          if (same_bits(result, static_cast<float>(estimate))) return;  // Within half an ulp.
          if (error_of(f.which, x, result, estimate) > own.error - 1e-6)
            own.add({error_of(f.which, x, result, from_mpfr(f, x, 0)), x});
        };
        const float x = size_at(i);
        const double estimate = from_c(x);
        judge(x, results[i][0], estimate);
        judge(-x, results[i][1], f.parity() == 0 ? from_c(-x) : f.parity() * estimate);
      });
    }
    worst.check(f, "float, in steps");
  }
}

TEST_CASE("results that a type can hold are exact where programs count on it") {
  double factorial = 1, power_of_ten = 1;
  for (int n = 1; n <= 22; ++n) {
    factorial *= n;
    power_of_ten *= 10;
    CHECK(sw::tgamma(n + 1) == factorial);
    CHECK(sw::log10(power_of_ten) == n);
    CHECK(sw::log2(sw::exp2(-48 * n)) == -48 * n);
    CHECK(sw::cbrt(-n * n * n) == -n);
    CHECK(sw::hypot(5 * n, 12 * n) == 13 * n);
  }
  CHECK(sw::acos(-1) == std::numbers::pi);
  CHECK(sw::acos(-1.0F) == std::numbers::pi_v<float>);
  CHECK(2 * sw::asin(1) == std::numbers::pi);
  CHECK(4 * sw::atan(1) == std::numbers::pi);
  CHECK(4 * sw::atan(1.0F) == std::numbers::pi_v<float>);
  CHECK(sw::atan2(0, -1) == std::numbers::pi);
  CHECK(sw::erfc(0) == 1);
  CHECK(sw::erfc(0.0F) == 1);
}

TEST_CASE("sincos has the bits of sin and cos") {
  for (const double x : varied_values(100)) {
    float sine = 0, cosine = 0;
    sw::sincos(x, &sine, &cosine);
    CHECK(std::array{sine, cosine} == std::array{sw::sin(float(x)), sw::cos(float(x))});
    CHECK(sw::sincos(x) == std::array{sw::sin(x), sw::cos(x)});
  }
}

TEST_CASE(
    "a GPU's short forms of a quotient and a root are correctly rounded for every significand") {
  if (test_queue().device().kind != sw::backend::cuda) return skip_because("only NVIDIA has them");
  index_t wrong = 0;
  sw::launch(
      test_queue(), sw::args(sw::items(index_t{1} << 32), sw::reduce(sw::sum, wrong)),
      [](index_t i, auto count) {
        namespace math = sw::detail::math;
        const auto from_1_to_4 = [](index_t bits) {
          return std::bit_cast<float>(static_cast<std::uint32_t>(0x3f800000 + bits % (1 << 24)));
        };
        const float x = from_1_to_4(i), y = from_1_to_4(i * 40'503 / 251);
        count += math::reciprocal(-x) != -1 / x || math::quotient(y, x) != y / x ||
                 math::root(x) != std::sqrt(x);
      });
  CHECK(wrong == 0);
}

}  // namespace math_test
