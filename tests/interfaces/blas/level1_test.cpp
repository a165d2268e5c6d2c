#include <doctest/doctest.h>

#include <cmath>
#include <complex>

#include "tests/interfaces/blas/case.hpp"

namespace spanwise::test::blas {
namespace {

/// The first rounds are long enough for threads, and some for more tiles than lanes.
index vector_length(blas_case& c, int round) {
  if (round < 2) return 530'001;
  return round < 8 ? 70'001 + c.below(999) : c.size(round % 3 == 0 ? 5000 : 300);
}

std::vector<double> parts_of(const stored& x) {
  std::vector<double> parts;
  for (index i = 0; i < x.rows; ++i) {
    parts.push_back(x.get(i).re);
    if (x.type.is_complex()) parts.push_back(x.get(i).im);
  }
  return parts;
}

std::string with_real_result(const blas_case& c, const std::string& routine) {
  return (c.type.letter == 'c' ? "s" : c.type.letter == 'z' ? "d" : "") + c.name(routine);
}

std::string with_real_factor(const blas_case& c, const std::string& routine) {
  return c.name(routine, (c.type.is_single() ? "s" : "d") + routine);
}

number call_dot(blas_case& c, bool conjugates, stored& x, stored& y) {
  const std::string name = c.name("dot", conjugates ? "dotc" : "dotu");
  const index n = x.rows, incx = x.increment.value_or(1), incy = y.increment.value_or(1);
  if (!c.type.is_complex()) return {c.call_for_real(name, n, x, incx, y, incy)};
  if (!c.is_fortran) {
    stored result = c.vector(1, 1);
    c.call(name + "_sub", n, x, incx, y, incy, result);
    return result.get(0);
  }
  const std::complex<double> result =
      c.type.is_single()
          ? std::complex<double>(c.call<std::complex<float>>(name, n, x, incx, y, incy))
          : c.call<std::complex<double>>(name, n, x, incx, y, incy);
  return {result.real(), result.imag()};
}

TEST_CASE("axpy, scal, copy and swap have the contract's bits") {
  for (int round = 2; round < 300; ++round) {
    blas_case c(round);
    const index n = vector_length(c, round);
    const index incx = c.below(9) == 0 ? 0 : c.increment(),
                incy = c.below(9) == 0 ? 0 : c.increment();
    const number alpha = c.factor();
    stored x = c.vector(n, incx), y = c.vector(n, incy), old_x = x, expected = y;
    for (index i = 0; i < n && !alpha.is(0); ++i)
      expected.set(i, 0, c.type.add_scaled(alpha, x.get(i), expected.get(i)));
    c.call(c.name("axpy"), n, alpha, x, incx, y, incy);
    c.check(y, expected);

    for (index i = 0; i < n; ++i) {
      const number kept = old_x.get(i);
      old_x.set(i, 0, expected.get(i)), expected.set(i, 0, kept);
    }
    c.call(c.name("swap"), n, x, incx, y, incy);
    c.check(x, old_x), c.check(y, expected);

    for (index i = 0; i < n; ++i) expected.set(i, 0, x.get(i));
    c.call(c.name("copy"), n, x, incx, y, incy);
    c.check(y, expected);

    for (index i = 0; i < n && incy > 0; ++i)
      expected.set(i, 0, c.type.scaled({alpha.re}, c.type.scaled(alpha, y.get(i))));
    c.call(c.name("scal"), n, alpha, y, incy);
    c.call(with_real_factor(c, "scal"), n, blas_case::real_scalar{alpha.re}, y, incy);
    c.check(y, expected);
  }
}

TEST_CASE("rot and rotm have the contract's bits") {
  for (int round = 4; round < 200; ++round) {
    blas_case c(round);
    const index n = vector_length(c, round), incx = c.increment(), incy = c.increment();
    stored x = c.vector(n, incx), y = c.vector(n, incy), new_x = x, new_y = y;
    const auto expect = [&](double xx, double xy, double yx, double yy) {
      for (index i = 0; i < n; ++i) {
        new_x.set(i, 0, c.type.add_scaled({xx}, x.get(i), c.type.scaled({xy}, y.get(i))));
        new_y.set(i, 0, c.type.add_scaled({yy}, y.get(i), c.type.scaled({yx}, x.get(i))));
      }
    };
    const blas_case::real_scalar cosine{c.value().re}, sine{c.value().re};
    expect(cosine.value, sine.value, -sine.value, cosine.value);
    c.call(with_real_factor(c, "rot"), n, x, incx, y, incy, cosine, sine);
    c.check(x, new_x), c.check(y, new_y);
    if (c.type.is_complex()) continue;

    stored param = c.vector(5, 1);
    const index form = c.below(4) - 2;
    param.set(0, 0, {static_cast<double>(form)});
    const std::vector<double> h = parts_of(param);
    if (form == -1) expect(h[1], h[3], h[2], h[4]);
    if (form == 0) expect(1, h[3], h[2], 1);
    if (form == 1) expect(h[1], 1, -1, h[4]);
    c.call(c.name("rotm"), n, x, incx, y, incy, param);
    c.check(x, new_x), c.check(y, new_y);
  }
}

TEST_CASE("dot, asum, nrm2 and iamax have the contract's bits") {
  for (int round = 0; round < 400; ++round) {
    blas_case c(round);
    const index n = vector_length(c, round), incx = c.increment(), incy = c.increment();
    stored x = c.vector(n, incx), y = c.vector(n, incy);
    const bool conjugates = c.below(2) == 0;
    factors terms;
    for (index i = 0; i < n; ++i) terms.emplace_back(x.get(i).conjugated(conjugates), y.get(i));
    c.check_number(call_dot(c, conjugates, x, y), c.type.dot(terms));
    if (c.type.letter == 's') {
      const double wide = arithmetic{'d'}.dot(terms).re;
      c.check_number({c.call<double>("dsdot", n, x, incx, y, incy)}, {wide});
      c.check_number({c.call<float>("sdsdot", n, number{0.25}, x, incx, y, incy)},
                     {c.type.rounded(0.25 + wide)});
    }

    std::vector<double> sizes = parts_of(x);
    c.check_number({c.call_for_real(with_real_result(c, "nrm2"), n, x, incx)},
                   {c.type.norm(sizes)});
    for (double& size : sizes) size = std::abs(size);
    c.check_number({c.call_for_real(with_real_result(c, "asum"), n, x, incx)},
                   {incx > 0 ? c.type.reduce(sizes) : 0});

    const auto size_at = [&](index i) {
      return c.type.rounded(std::abs(x.get(i).re) + std::abs(x.get(i).im));
    };
    const auto largest = [&] {
      index best = 0;
      for (index i = 1; i < n; ++i) best = size_at(i) > size_at(best) ? i : best;
      return best;
    };
    if (n > 0) x.set(c.below(n), 0, -x.get(largest()));  // A tie.
    CAPTURE(round);
    CHECK(c.call<int>("i" + c.name("amax"), n, x, incx) ==
          (n == 0 || incx < 0 ? 0 : largest() + (c.is_fortran ? 1 : 0)));
  }
}

TEST_CASE("a sum of more than 2^23 terms has longer tiles") {
  blas_case c(0);
  const index n = (1 << 23) + 4321, one = 1;
  stored x = c.vector(n, one);
  std::vector<double> sizes = parts_of(x);
  for (double& size : sizes) size = std::abs(size);
  c.check_number({c.call<float>("sasum", n, x, one)}, {c.type.reduce(sizes)});
}

TEST_CASE("nrm2 is accurate at every scale, and raises no flag for overflow") {
  for (int round = 0; round < 2000; ++round) {
    blas_case c(round);
    c.has_specials = false;
    const int lowest = c.type.is_single() ? -120 : -1016, highest = c.type.is_single() ? 124 : 1020;
    const int top = lowest + static_cast<int>(c.below(highest - lowest));
    const index n = 1 + c.size(90), one = 1, spread = 1 + c.size(highest);
    stored x = c.vector(n, one);
    for (index i = 0; i < n; ++i) {
      const int exponent = i == 0 ? top : top - static_cast<int>(c.below(spread));
      x.set(i, 0,
            {std::ldexp(i == 0 ? 1 : x.get(i).re, exponent), std::ldexp(x.get(i).im, exponent)});
    }
    double sum = 0;
    for (const double part : parts_of(x)) sum += std::ldexp(part, -top) * std::ldexp(part, -top);
    const double found = c.call_for_real(with_real_result(c, "nrm2"), n, x, one);
    c.check_number({found}, {c.type.norm(parts_of(x))});
    CHECK(std::abs(std::ldexp(found, -top) / std::sqrt(sum) - 1) <
          (c.type.is_single() ? 0x1p-21 : 0x1p-48));
  }
}

TEST_CASE("rotg has the contract's bits, and makes a rotation at every scale") {
  for (int round = 0; round < 2000; ++round) {
    blas_case c(round);
    c.has_specials = false;
    const arithmetic& type = c.type;
    const int range = type.is_single() ? 100 : 990;
    const int exponent = static_cast<int>(c.below(index{2} * range)) - range;
    const auto moved = [](number z, int by) {
      return number{std::ldexp(z.re, by), std::ldexp(z.im, by)};
    };
    const number f = c.value(), g = c.value();
    stored a = c.vector(1, 1), b = a, cosine = a, sine = a;
    a.set(0, 0, moved(f, exponent)), b.set(0, 0, moved(g, exponent));
    c.call(c.name("rotg"), a, b, cosine, sine);

    // Scaling by powers of two changes no bit, so the contract's can be left out here.
    const auto square = [&](number z) {
      return type.rounded(type.rounded(z.re * z.re) + type.rounded(z.im * z.im));
    };
    const auto over = [&](number z, double by) {
      return number{type.rounded(z.re / by), type.rounded(z.im / by)};
    };
    const double length = type.rounded(std::sqrt(type.rounded(square(f) + square(g))));
    const double f_length = type.rounded(std::sqrt(square(f)));
    const bool a_is_larger = std::abs(f.re) > std::abs(g.re);
    const number direction = type.is_complex()
                                 ? over(f, f_length)
                                 : number{std::copysign(1.0, a_is_larger ? f.re : g.re)};
    const number s = type.times(direction, over(g.conjugated(), length));
    const double co = type.rounded((type.is_complex() ? f_length : f.re * direction.re) / length);
    c.check_number({cosine.get(0).re}, {co});
    c.check_number(sine.get(0), s);
    c.check_number(a.get(0), moved(type.scaled({length}, direction), exponent));
    if (!type.is_complex()) c.check_number(b.get(0), a_is_larger ? s : over({1}, co));
    const number left = type.multiply_add(-s.conjugated(), f, type.scaled({co}, g));
    CHECK(std::hypot(left.re, left.im) < length * (type.is_single() ? 0x1p-21 : 0x1p-50));
  }
}

TEST_CASE("rotmg keeps the weighted length and clears y, however often it rescales") {
  for (int round = 1; round < 2000; round += 4) {
    blas_case c(round);
    c.has_specials = false;
    const auto weight = [&] {
      return std::ldexp(1 + c.value().re / 2, static_cast<int>(c.below(200)) - 100);
    };
    const double w1 = weight(), w2 = weight(), x = c.value().re, y = c.value().re;
    stored d1 = c.vector(1, 1), d2 = d1, x1 = d1, xs = d1, ys = d1, param = c.vector(5, 1);
    d1.set(0, 0, {w1}), d2.set(0, 0, {w2}), x1.set(0, 0, {x}), xs.set(0, 0, {x}), ys.set(0, 0, {y});
    c.call("drotmg", d1, d2, x1, number{y}, param);
    const index one = 1;
    c.call("drotm", one, xs, one, ys, one, param);
    const double length = std::sqrt(w1 * x * x + w2 * y * y);
    CHECK(std::abs(xs.get(0).re / x1.get(0).re - 1) < 0x1p-48);
    CHECK(std::abs(std::sqrt(d1.get(0).re) * std::abs(x1.get(0).re) / length - 1) < 0x1p-48);
    CHECK(std::sqrt(d2.get(0).re) * std::abs(ys.get(0).re) < length * 0x1p-48);
    CHECK(std::abs(std::ilogb(d1.get(0).re)) <= 24);
  }
}

}  // namespace
}  // namespace spanwise::test::blas
