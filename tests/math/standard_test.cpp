// <cmath> in a source that is built with spanwise::spanwise.
#include <dlfcn.h>

#include <cmath>

#include <spanwise/launch.hpp>
#include <spanwise/math.hpp>

#include "tests/math/ulp.hpp"
#include "tests/math/vendor_math.hpp"
#include "tests/support/testing.hpp"

namespace standard_test {

template <class T, class Expected>
constexpr bool is = std::is_same_v<T, Expected>;

// Each pass checks these for itself.
// NOLINTBEGIN(misc-redundant-expression): it takes all the instances for one.
static_assert(is<decltype(sqrt(1.0F)), float> && is<decltype(exp(1.0F)), float> &&
              is<decltype(fabs(1.0F)), float>);
static_assert(is<decltype(sqrt(1)), double> && is<decltype(cbrt(1U)), double> &&
              is<decltype(sin(1.0L)), long double>);
static_assert(is<decltype(abs(1.0)), double> && is<decltype(abs(1L)), long> &&
              is<decltype(abs(1)), int>);
static_assert(is<decltype(pow(1.0F, 2)), double> && is<decltype(pow(1.0F, 2.0F)), float> &&
              is<decltype(fmax(1.0F, 0)), double>);
static_assert(is<decltype(sw::pow(1.0F, 2)), float> && is<decltype(sw::pow(1.0F, 2.0)), double> &&
              is<decltype(sw::exp(1)), double>);
// NOLINTEND(misc-redundant-expression)

namespace with_both_namespaces {
using namespace std;
using namespace sw;
static_assert(is<decltype(tan(1) + hypot(1.0F, 2) + atan2(1.0, 2.0) + pow(1.0F, 2)), double>);
}  // namespace with_both_namespaces

TEST_CASE("every way to name a function of <cmath> reaches spanwise's") {
  const std::vector<double> given = varied_values(2000);
  std::vector<std::array<double, 6>> results(given.size());
  sw::launch(test_queue(),
             sw::args(sw::overwrite(sw::elements(results)), sw::read(sw::elements(given))),
             [](sw::index_t i, auto& result, double x) {
               const auto narrow = static_cast<float>(x);
               result = {std::cbrt(x), ::cbrtf(narrow),     cbrt(narrow),
                         std::cbrt(i), std::pow(narrow, 3), std::pow(x, 2.0)};
             });
  double (*const volatile address)(double) = std::cbrt;
  const auto from_c = reinterpret_cast<double (*)(double)>(dlsym(RTLD_DEFAULT, "cbrt"));
  int wrong = 0, unlike_c = 0;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const double x = given[i], narrow = static_cast<float>(x),
                 narrow_root = sw::cbrt(static_cast<float>(x));
    wrong += results[i] != std::array{sw::cbrt(x), narrow_root,        narrow_root,
                                      sw::cbrt(i), sw::pow(narrow, 3), x * x};
    wrong += address(x) != sw::cbrt(x);
    unlike_c += from_c(x) != sw::cbrt(x);
  }
  CHECK(wrong == 0);
  CHECK(unlike_c > 0);  // Other sources keep the C library's function.
}

TEST_CASE("SPANWISE_VENDOR_MATH gives a source the C library's functions, and leaves sw:: alone") {
  const auto from_c = reinterpret_cast<double (*)(double)>(dlsym(RTLD_DEFAULT, "cbrt"));
  int wrong = 0, unlike = 0;
  for (const double x : varied_values(2000)) {
    const both_roots roots = roots_with_vendor_math(x);
    wrong += roots.standard != from_c(x) || roots.own != std::cbrt(x);
    unlike += roots.standard != roots.own;
  }
  CHECK(wrong == 0);
  CHECK(unlike > 0);
}

// The self-test has the other special functions that a GPU can run.
TEST_CASE("riemann_zeta has the host's bits") {
  const std::vector<double> given{-25.5, -3.5, 0.5, 3, 25};
  std::vector<double> results = given;
  sw::launch(test_queue(), sw::args(sw::update(sw::elements(results))),
             [](auto, double& x) { x = std::riemann_zeta(x); });
  for (std::size_t i = 0; i < given.size(); ++i) CHECK(results[i] == std::riemann_zeta(given[i]));
}

const double constant_root = std::cbrt(0.3);

TEST_CASE("a constant argument gives the same bits as any other") {
  const volatile double x = 0.3;
  std::vector<double> result(1);
  sw::launch(test_queue(), sw::args(sw::overwrite(sw::elements(result))),
             [](auto, double& to) { to = std::cbrt(0.3); });
  CHECK(result[0] == sw::cbrt(x + 0));
  CHECK(constant_root == result[0]);
}

// The C library's functions for long double are still its own, and these results need no rounding.
TEST_CASE_TEMPLATE("the exact functions give what the C library does", T, float, double) {
  std::vector<double> sizes = special_sizes<T>();
  sizes.insert(sizes.end(), {2.5, 1e-40, 1e-310, 7.3, 140, 1060, 0x1p63});
  const std::vector<T> values = around<T>(sizes);
  int wrong = 0;
  const auto expect = [&](const char* name, T x, T y, auto result, auto exact) {
    if (!same_bits<double>(result, static_cast<decltype(result)>(exact)) && wrong++ < 5)
      FAIL_CHECK(std::string(name), " of ", x, " and ", y, " gives ", result);
  };
  for (const T x : values) {
    const long double wide = x;
    int exponent = 0, wide_exponent = 0;
    T whole = 0;
    long double wide_whole = 0;
    expect("frexp", x, 0, std::frexp(x, &exponent), std::frexp(wide, &wide_exponent));
    expect("frexp's exponent", x, 0, exponent, wide_exponent);
    expect("modf", x, 0, std::modf(x, &whole), std::modf(wide, &wide_whole));
    expect("modf's whole part", x, 0, whole, wide_whole);
    expect("logb", x, 0, std::logb(x), std::logb(wide));
    expect("ilogb", x, 0, std::ilogb(x), std::ilogb(wide));
    const bool fits = std::abs(x) < 0x1p63;
    expect("lround", x, 0, std::lround(x), fits ? std::lround(wide) : INT64_MIN);
    expect("llrint", x, 0, std::llrint(x), fits ? std::llrint(wide) : INT64_MIN);
    for (const T y : values) {
      const long n = std::lround(y);
      expect("scalbln", x, y, std::scalbln(x, n), std::scalbln(wide, n));
      expect("nextafter", x, y, std::nextafter(x, y),
             std::nexttoward(x, static_cast<long double>(y)));
      expect("fdim", x, y, std::fdim(x, y), std::fdim(wide, y) == 0 ? 0 : x - y);
      const bool are_zeros = x == 0 && y == 0;
      expect("fmin", x, y, std::fmin(x, y), are_zeros ? -(-x - y) : std::fmin(wide, y));
      expect("fmax", x, y, std::fmax(x, y), are_zeros ? x + y : std::fmax(wide, y));
      int quotient = 0, wide_quotient = 0;
      expect("remquo", x, y, std::remquo(x, y, &quotient), std::remquo(wide, y, &wide_quotient));
      expect("remquo's quotient", x, y, quotient, wide_quotient % 8);
    }
  }
}

}  // namespace standard_test
