// Calls every function of <cmath> and <complex> that a kernel for a GPU can, as a user would.
#pragma once

#include <cmath>
#include <complex>

namespace bench::self_test {

/// No more results than this come from one of the functions below.
inline constexpr int most_results = 80;

/// Gives each result to `note`.
template <class T>
void call_real_functions(T x, T y, auto& note) {
  const auto all = [&](auto... result) { (note(result), ...); };
  all(std::exp(x), std::exp2(x), std::expm1(x), std::log(x), std::log2(x), std::log10(x),
      std::log1p(x), std::pow(x, y), std::cbrt(x), std::hypot(x, y));
  all(std::sin(x), std::cos(x), std::tan(x), std::asin(x), std::acos(x), std::atan(x),
      std::atan2(x, y));
  all(std::sinh(x), std::cosh(x), std::tanh(x), std::asinh(x), std::acosh(x), std::atanh(x));
  all(std::erf(x), std::erfc(x), std::tgamma(x), std::lgamma(x));
}

template <class T>
void call_exact_functions(T x, T y, T z, auto& note) {
  const auto all = [&](auto... result) { (note(result), ...); };
  all(std::sqrt(x), std::abs(x), std::fabs(x), std::fma(x, y, z),
      std::copysign(x, std::isnan(y) ? 1 : y), std::hypot(x, y, z), std::lerp(x, y, z),
      std::pow(x, 2), std::nan(""));
  all(std::fmin(x, y), std::fmax(x, y), std::fdim(x, y), std::fmod(x, y), std::remainder(x, y),
      std::nextafter(x, y));
  all(std::fmin(x * 0, T{0}), std::fmax(T(-0.0), x * 0), std::fmin(T{0}, T(-0.0)),
      std::fmax(T(-0.0), T{0}));
  all(std::floor(x), std::ceil(x), std::trunc(x), std::round(x), std::rint(x), std::nearbyint(x),
      std::lround(x), std::llround(x), std::lrint(x), std::llrint(x));
  const int shift = std::abs(y) < 5000 ? static_cast<int>(y) : 1 << 30;
  all(std::ldexp(x, shift), std::scalbn(x, -shift), std::scalbln(x, 8L * shift), std::logb(x),
      std::ilogb(std::isnan(x) ? 1 : x));
  int exponent = 0, quotient = 0;
  T whole = 0;
  all(std::frexp(x, &exponent), std::remquo(x, y, &quotient), std::modf(x, &whole));
  all(exponent, quotient, whole);
  all(std::fpclassify(x), std::isfinite(x), std::isinf(x), std::isnan(x), std::isnormal(x),
      !std::isnan(x) && std::signbit(x), std::isgreater(x, y), std::isgreaterequal(x, y),
      std::isless(x, y), std::islessequal(x, y), std::islessgreater(x, y), std::isunordered(x, y));
  // Without std::, these would be the functions for `double` and `int` in some passes.
  all(x / sqrt(y), fabs(x) * y + z, abs(x), fmax(x, y) / z, floor(x) / y);
}

/// Those of C++17's special functions that cannot throw, but for `riemann_zeta`. It is slow, and
/// NVIDIA's linker warns of its recursion.
template <class T>
void call_special_functions(T x, T y, auto& note) {
  const auto all = [&](auto... result) { (note(result), ...); };
  all(std::beta(x, y), std::hermite(5, x), std::legendre(5, x), std::assoc_legendre(5, 2, x),
      std::sph_legendre(5, 2, x));
}

template <class T>
void call_complex_functions(T x, T y, T z, auto& note) {
  const auto all = [&](auto... result) {
    ((note(std::real(result)), note(std::imag(result))), ...);
  };
  const std::complex<T> a(x, y), b(z, x);
  all(a + b, a - b, a * b, a / b, a * z, a / z, z / a, z - a, std::conj(a), std::proj(a),
      std::norm(a));
  all(std::abs(a), std::arg(a), std::polar(std::abs(x), y), std::sqrt(a), std::exp(a), std::log(a),
      std::log10(a));
  all(std::pow(a, b), std::pow(a, z), std::pow(z, a), std::pow(a, -3));
  all(std::sin(a), std::cos(a), std::tan(a), std::sinh(a), std::cosh(a), std::tanh(a));
  all(std::asin(a), std::acos(a), std::atan(a), std::asinh(a), std::acosh(a), std::atanh(a));
  // A compiler could work this out itself.
  all(std::complex<T>(T(0.1), T(0.7)) * std::complex<T>(T(0.9), T(0.3)) / std::complex<T>(3, 7));
}

}  // namespace bench::self_test
