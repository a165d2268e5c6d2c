#include <doctest/doctest.h>

#include <cmath>
#include <utility>

#include "tests/interfaces/blas/case.hpp"

namespace spanwise::test::blas {
namespace {

/// The first rounds are large enough for threads.
index side_in(blas_case& c, int round) { return round < 12 ? 401 + c.below(99) : c.size(140); }

storage form_in(int round) { return static_cast<storage>(round % 3); }

/// The positions from `first` up to `end` of a stored column, or row.
struct line {
  line(const stored& matrix, index j, bool with_diagonal) : a(matrix), number(j) {
    const index before = a.by_rows ? a.below : a.above, after = a.by_rows ? a.above : a.below;
    first = std::max<index>(j - before, 0);
    end = std::min(j + after + 1, a.by_rows ? a.columns : a.rows);
    if (!with_diagonal) before == 0 && after > 0 ? ++first : --end;
  }
  blas::number operator[](index i) const { return a.by_rows ? a.get(number, i) : a.get(i, number); }

  const stored& a;
  index number, first, end;
};

struct uses {
  bool across, along, conjugates_across, conjugates_along;
  char diagonal;  ///< - for none apart, N for the stored one, R for its real part, U for ones.
};

uses uses_for(const stored& a, option trans, char diagonal) {
  const bool along = (trans.letter != 'N') != a.by_rows, conjugates = trans.letter == 'C';
  return {!along, along, conjugates, conjugates, diagonal};
}

number dot_along(const line& own, index first, index end, bool conjugates, const stored& x) {
  factors terms;
  for (index i = first; i < end; ++i) terms.emplace_back(own[i].conjugated(conjugates), x.get(i));
  return x.type.lane_sum(terms, first);
}

std::vector<number> totals_by_panels(const stored& a, uses how, const stored& x, index m) {
  const arithmetic& type = a.type;
  const index lines = a.by_rows ? a.rows : a.columns;
  std::vector<number> totals(m), s(m);
  const auto is_skipped = [&](index j) {
    return !how.along && how.diagonal != '-' && x.get(j).is(0);
  };
  for (index panel = 0; panel < lines; panel += 64) {
    const index end = std::min(panel + 64, lines);
    for (index j = panel; j < end && how.across; ++j) {
      if (is_skipped(j)) continue;
      const line own(a, j, how.diagonal == '-');
      for (index i = own.first; i < own.end; ++i)
        s[i] = type.multiply_add(x.get(j), own[i].conjugated(how.conjugates_across), s[i]);
    }
    for (index j = panel; j < end; ++j) {
      if (is_skipped(j)) continue;
      const line own(a, j, how.diagonal == '-');
      if (how.along)
        s[j] = type.add(s[j], dot_along(own, own.first, own.end, how.conjugates_along, x));
      if (how.diagonal == 'U') s[j] = type.add(s[j], x.get(j));
      if (how.diagonal == 'R') s[j] = type.add_scaled({own[j].re}, x.get(j), s[j]);
      if (how.diagonal == 'N')
        s[j] = type.multiply_add(x.get(j), own[j].conjugated(how.conjugates_across), s[j]);
    }
    // Beyond the band, s is +0.
    const index reach = a.below + a.above;
    for (index i = std::max<index>(panel - reach, 0); i < std::min(end + reach, m); ++i)
      totals[i] = type.add(totals[i], std::exchange(s[i], {}));
  }
  return totals;
}

void substitute(const stored& a, uses how, bool goes_forward, stored& x) {
  const arithmetic& type = a.type;
  for (index turn = 0; turn < a.rows; ++turn) {
    const index j = goes_forward ? turn : a.rows - 1 - turn;
    const line own(a, j, false);
    const auto element = [&](index i) { return own[i].conjugated(how.conjugates_along); };
    number t = x.get(j);
    if (how.across && t.is(0)) continue;
    if (how.along) {
      // The unknowns of j's own group of four come one by one, after the others.
      const index group = j / 4 * 4, first = std::max(own.first, group);
      const index end = std::min(own.end, group + 4);
      t = type.add(t, -(goes_forward ? dot_along(own, own.first, first, how.conjugates_along, x)
                                     : dot_along(own, end, own.end, how.conjugates_along, x)));
      for (index step = 0; step < end - first; ++step) {
        const index i = goes_forward ? first + step : end - 1 - step;
        t = type.multiply_add(-x.get(i), element(i), t);
      }
    }
    if (how.diagonal == 'N') t = type.divide(t, element(j));
    x.set(j, 0, t);
    for (index i = own.first; i < own.end && how.across; ++i)
      x.set(i, 0, type.multiply_add(-t, element(i), x.get(i)));
  }
}

stored ended(number alpha, const std::vector<number>& totals, index n, number beta, stored y) {
  if (n == 0 || (alpha.is(0) && beta.is(1))) return y;
  for (index i = 0; i < y.rows; ++i)
    y.set(i, 0, y.type.finish(alpha, !alpha.is(0), totals[i], beta, y.get(i)));
  return y;
}

TEST_CASE("gemv has the contract's bits in every layout") {
  // Several blocks of rows, several segments, and so few rows that threads share the segments.
  constexpr index shapes[][2] = {{2301, 67}, {301, 2150}, {5, 30'001}, {70, 3333}};
  for (int round = 0; round < 700; ++round) {
    blas_case c(round);
    const index m = round < 32 ? shapes[round / 4 % 4][0] : c.size(200);
    const index n = round < 32 ? shapes[round / 4 % 4][1] : c.size(200);
    const option trans = c.trans();
    const bool is_plain = trans.letter == 'N';
    const index incx = c.increment(), incy = c.increment();
    const number alpha = c.factor(), beta = c.factor();
    stored a = is_plain ? c.matrix(m, n) : c.matrix(n, m), x = c.vector(n, incx),
           y = c.vector(m, incy);
    if (alpha.is(0)) c.spoil(a);
    if (beta.is(0)) c.spoil(y);
    std::vector<number> totals(m);
    factors terms(n);
    for (index i = 0; i < m; ++i) {
      for (index j = 0; j < n; ++j)
        terms[j] = {is_plain ? a.get(i, j) : a.get(j, i).conjugated(trans.letter == 'C'), x.get(j)};
      totals[i] = c.type.gemv_total(terms);
    }
    const stored expected = ended(alpha, totals, n, beta, y);
    c.call_with_layout(c.name("gemv"), trans, a.rows, a.columns, alpha, a, a.leading, x, incx, beta,
                       y, incy);
    c.check(y, expected);
  }
}

TEST_CASE("gemv reads the old x if y overlaps it") {
  for (int round = 0; round < 8; ++round) {
    blas_case c(round);
    const index m = round < 4 ? 2301 : 5, n = round < 4 ? 5 : 2301, step = 1;
    const number alpha = c.factor(), beta = c.factor();
    stored a = c.matrix(m, n), both = c.vector(2301, step), x = both, expected = both;
    const std::string name = c.name("gemv");
    c.call_with_layout(name, c.trans("N"), m, n, alpha, a, a.leading, x, step, beta, expected,
                       step);
    c.call_with_layout(name, c.trans("N"), m, n, alpha, a, a.leading, both, step, beta, both, step);
    c.check(both, expected);
  }
}

TEST_CASE("gbmv has the contract's bits") {
  for (int round = 0; round < 400; ++round) {
    blas_case c(round);
    const index m = round < 8 ? 3001 : c.size(200), n = round < 8 ? 2950 : c.size(200);
    const index kl = c.size(90), ku = c.size(90), incx = c.increment(), incy = c.increment();
    const option trans = c.trans();
    const number alpha = c.factor(), beta = c.factor();
    stored a = trans.letter == 'N' ? c.band(m, n, kl, ku) : c.band(n, m, kl, ku);
    stored x = c.vector(n, incx), y = c.vector(m, incy);
    if (beta.is(0)) c.spoil(y);
    const stored expected =
        ended(alpha, totals_by_panels(a, uses_for(a, trans, '-'), x, m), n, beta, y);
    c.call_with_layout(c.name("gbmv"), trans, a.rows, a.columns, kl, ku, alpha, a, a.leading, x,
                       incx, beta, y, incy);
    c.check(y, expected);
  }
}

TEST_CASE("symmetric and Hermitian products have the contract's bits in every form") {
  for (int round = 0; round < 600; ++round) {
    blas_case c(round);
    const index n = side_in(c, round), k = c.size(150), incx = c.increment(), incy = c.increment();
    const option uplo = c.uplo();
    const number alpha = c.factor(), beta = c.factor();
    stored a = c.triangle(n, uplo, form_in(round), k), x = c.vector(n, incx), y = c.vector(n, incy);
    for (index j = 0; j < n; ++j) a.set(j, j, {a.get(j, j).re, NAN});
    if (beta.is(0)) c.spoil(y);
    const uses how{true, true, a.by_rows, !a.by_rows, 'R'};
    const stored expected = ended(alpha, totals_by_panels(a, how, x, n), n, beta, y);
    if (a.form == storage::full)
      c.call_with_layout(c.name("symv", "hemv"), uplo, n, alpha, a, a.leading, x, incx, beta, y,
                         incy);
    if (a.form == storage::band)
      c.call_with_layout(c.name("sbmv", "hbmv"), uplo, n, k, alpha, a, a.leading, x, incx, beta, y,
                         incy);
    if (a.form == storage::packed)
      c.call_with_layout(c.name("spmv", "hpmv"), uplo, n, alpha, a, x, incx, beta, y, incy);
    c.check(y, expected);
  }
}

TEST_CASE("triangular products and solutions have the contract's bits in every form") {
  for (int round = 0; round < 1200; ++round) {
    blas_case c(round);
    const index n = side_in(c, round), k = c.size(150), incx = c.increment();
    const option uplo = c.uplo(), trans = c.trans(), diag = c.diag();
    const bool solves = round >= 10 && c.below(2) == 0;
    stored a = c.triangle(n, uplo, form_in(round), k), x = c.vector(n, incx), expected = x;
    c.prepare_diagonal(a, diag);
    const uses how = uses_for(a, trans, diag.letter);
    if (solves) {
      substitute(a, how, (uplo.letter == 'L') == (trans.letter == 'N'), expected);
    } else {
      expected = ended({1}, totals_by_panels(a, how, x, n), n, {0}, x);
    }
    const std::string ending = solves ? "sv" : "mv";
    if (a.form == storage::full)
      c.call_with_layout(c.name("tr" + ending), uplo, trans, diag, n, a, a.leading, x, incx);
    if (a.form == storage::band)
      c.call_with_layout(c.name("tb" + ending), uplo, trans, diag, n, k, a, a.leading, x, incx);
    if (a.form == storage::packed)
      c.call_with_layout(c.name("tp" + ending), uplo, trans, diag, n, a, x, incx);
    c.check(x, expected);
  }
}

/// A line is skipped if its own vector is zero there, and in an update of two terms the other too.
void add_outer_product(stored& a, number alpha, const stored& x, const stored& y, bool conjugates,
                       bool has_two = false) {
  const auto is_skipped = [&](index line) {
    return (a.by_rows ? x : y).get(line).is(0) && (!has_two || (a.by_rows ? y : x).get(line).is(0));
  };
  for (index j = 0; j < a.columns && !alpha.is(0); ++j) {
    const number t = a.type.scaled(alpha, y.get(j).conjugated(conjugates));
    for (index i = 0; i < a.rows; ++i)
      if (a.has(i, j) && !is_skipped(a.by_rows ? i : j))
        a.set(i, j, a.type.multiply_add(x.get(i), t, a.get(i, j)));
  }
}

TEST_CASE("ger has the contract's bits in every layout") {
  for (int round = 8; round < 300; ++round) {
    blas_case c(round);
    const index m = side_in(c, round), n = side_in(c, round), incx = c.increment(),
                incy = c.increment();
    const number alpha = c.factor();
    const bool conjugates = c.below(2) == 0;
    stored a = c.matrix(m, n), x = c.vector(m, incx), y = c.vector(n, incy), expected = a;
    add_outer_product(expected, alpha, x, y, conjugates);
    c.call_with_layout(c.name("ger", conjugates ? "gerc" : "geru"), m, n, alpha, x, incx, y, incy,
                       a, a.leading);
    c.check(a, expected);
  }
}

TEST_CASE("symmetric and Hermitian updates have the contract's bits in every form") {
  for (int round = 4; round < 500; ++round) {
    blas_case c(round);
    const index n = side_in(c, round), incx = c.increment(), incy = c.increment();
    const option uplo = c.uplo();
    const bool is_packed = c.below(2) == 0, has_two = c.below(2) == 0;
    const number alpha = has_two ? c.factor() : number{c.factor().re};
    stored a = c.triangle(n, uplo, is_packed ? storage::packed : storage::full), expected = a;
    stored x = c.vector(n, incx), y = c.vector(n, incy);
    add_outer_product(expected, alpha, x, has_two ? y : x, true, has_two);
    if (has_two) add_outer_product(expected, alpha.conjugated(), y, x, true, true);
    for (index j = 0; j < n && !alpha.is(0); ++j) expected.set(j, j, {expected.get(j, j).re});
    const std::string name = is_packed ? c.name("spr", "hpr") : c.name("syr", "her");
    // A packed routine has no use for the last argument.
    has_two ? c.call_with_layout(name + "2", uplo, n, alpha, x, incx, y, incy, a, a.leading)
            : c.call_with_layout(name, uplo, n, blas_case::real_scalar{alpha.re}, x, incx, a,
                                 a.leading);
    c.check(a, expected);
  }
}

TEST_CASE("vectors that are copied in pieces of 512 KiB have the contract's bits") {
  for (int turn = 0; turn < 12; ++turn) {
    blas_case c(turn % 8 * 4 + (turn < 8 ? 3 : 1));
    const index piece = turn < 8 ? 32'768 : 65'536, n = piece + 70 + c.below(9), k = 1 + c.below(3);
    const index incx = c.increment(), incy = c.increment();
    const option uplo = c.uplo(), trans = c.trans(), diag = c.diag();
    const number alpha = c.factor(), beta = c.factor();
    stored x = c.vector(n, incx), y = c.vector(n, incy), expected = y;
    if (turn % 2 == 0) {
      // One side ends long before the other.
      const index other = turn % 4 == 0 ? 2 * piece + 3 : 100;
      stored a = trans.letter == 'N' ? c.band(n, other, k, 2) : c.band(other, n, k, 2);
      stored in = c.vector(other, incx);
      expected = ended(alpha, totals_by_panels(a, uses_for(a, trans, '-'), in, n), n, beta, y);
      c.call_with_layout(c.name("gbmv"), trans, a.rows, a.columns, k, index{2}, alpha, a, a.leading,
                         in, incx, beta, y, incy);
      c.check(y, expected);

      stored few = c.vector(2, incy), &left = turn % 4 == 0 ? x : few,
             &right = turn % 4 == 0 ? few : x;
      expected = a = c.matrix(left.rows, right.rows);
      add_outer_product(expected, alpha, left, right, true);
      c.call_with_layout(c.name("ger", "gerc"), a.rows, a.columns, alpha, left,
                         turn % 4 == 0 ? incx : incy, right, turn % 4 == 0 ? incy : incx, a,
                         a.leading);
      c.check(a, expected);
      continue;
    }
    stored a = c.triangle(n, uplo, storage::band, k);
    const uses both{true, true, a.by_rows, !a.by_rows, 'R'}, how = uses_for(a, trans, diag.letter);
    expected = ended(alpha, totals_by_panels(a, both, x, n), n, beta, y);
    c.call_with_layout(c.name("sbmv", "hbmv"), uplo, n, k, alpha, a, a.leading, x, incx, beta, y,
                       incy);
    c.check(y, expected);

    c.prepare_diagonal(a, diag);
    expected = ended({1}, totals_by_panels(a, how, x, n), n, {0}, x);
    c.call_with_layout(c.name("tbmv"), uplo, trans, diag, n, k, a, a.leading, x, incx);
    c.check(x, expected);
    substitute(a, how, (uplo.letter == 'L') == (trans.letter == 'N'), expected);
    c.call_with_layout(c.name("tbsv"), uplo, trans, diag, n, k, a, a.leading, x, incx);
    c.check(x, expected);
  }
}

}  // namespace
}  // namespace spanwise::test::blas
