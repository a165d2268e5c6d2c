#include <doctest/doctest.h>

#include <cmath>

#include "tests/interfaces/blas/case.hpp"

namespace spanwise::test::blas {
namespace {

/// In the first rounds, the result has several blocks; in the next, k has several segments.
index outer_size(blas_case& c, int round) {
  return round < 8 ? 261 + c.below(30) : c.size(round < 16 ? 20 : 70);
}
index inner_size(blas_case& c, int round) {
  return round >= 8 && round < 16 ? 4099 : c.size(round < 8 ? 20 : 70);
}

stored operand(blas_case& c, option trans, index rows, index columns) {
  return trans.letter == 'N' ? c.matrix(rows, columns) : c.matrix(columns, rows);
}

dense op(option trans, const stored& x) {
  return trans.letter == 'N' ? x.values() : x.values().transposed(trans.letter == 'C');
}

/// Returns whether the routine gets past its quick return.
bool add_product(number alpha, const dense& a, const dense& b, number beta, stored& c) {
  const bool has_product = !alpha.is(0) && a.columns > 0;
  if (!has_product && beta.is(1)) return false;
  factors terms(a.columns);
  for (index i = 0; i < c.rows; ++i) {
    for (index j = 0; j < c.columns; ++j) {
      if (!c.has(i, j)) continue;
      for (index l = 0; l < a.columns; ++l) terms[l] = {a(i, l), b(l, j)};
      c.set(i, j, c.type.finish(alpha, has_product, c.type.gemm_total(terms), beta, c.get(i, j)));
    }
  }
  return true;
}

TEST_CASE("gemm and gemmt have the contract's bits in every layout") {
  for (int round = 0; round < 900; ++round) {
    blas_case c(round);
    const bool is_triangle = round / 4 % 2 == 0;
    const index n = outer_size(c, round), m = is_triangle ? n : outer_size(c, round),
                k = inner_size(c, round);
    const option uplo = c.uplo(), transa = c.trans(), transb = c.trans();
    const number alpha = c.factor(), beta = c.factor();
    stored a = operand(c, transa, m, k), b = operand(c, transb, k, n);
    stored out = is_triangle ? c.triangle(n, uplo) : c.matrix(m, n);
    if (alpha.is(0)) c.spoil(a);
    if (beta.is(0)) c.spoil(out);
    stored expected = out;
    add_product(alpha, op(transa, a), op(transb, b), beta, expected);
    if (is_triangle) {
      c.call_with_layout(c.name(c.below(2) == 0 ? "gemmt" : "gemmtr"), uplo, transa, transb, n, k,
                         alpha, a, a.leading, b, b.leading, beta, out, out.leading);
    } else {
      c.call_with_layout(c.name("gemm"), transa, transb, m, n, k, alpha, a, a.leading, b, b.leading,
                         beta, out, out.leading);
    }
    c.check(out, expected);
  }
}

TEST_CASE("a complex gemm with few rows or columns has the contract's bits") {
  for (int round = 2; round < 64; round += round % 2 == 0 ? 1 : 3) {
    blas_case c(round);
    index m = 1 + c.below(9), n = 150 + c.below(99);
    if (c.below(2) == 0) std::swap(m, n);
    const index k = 270;
    const option transa = c.trans(), transb = c.trans();
    const number alpha = c.value(), beta = c.value();
    stored a = operand(c, transa, m, k), b = operand(c, transb, k, n), out = c.matrix(m, n),
           expected = out;
    add_product(alpha, op(transa, a), op(transb, b), beta, expected);
    c.call_with_layout(c.name("gemm"), transa, transb, m, n, k, alpha, a, a.leading, b, b.leading,
                       beta, out, out.leading);
    c.check(out, expected);
  }
}

TEST_CASE("symm and hemm have the bits of gemm on the whole matrix") {
  for (int round = 0; round < 500; ++round) {
    blas_case c(round);
    const option side = c.side(), uplo = c.uplo();
    const bool is_left = side.letter == 'L', is_hermitian = c.type.is_complex() && c.below(2) == 0;
    const index k = round < 16 ? 290 : c.size(70),
                other = round < 16 ? 1 + c.below(20) : c.size(70);
    const index m = is_left ? k : other, n = is_left ? other : k;
    const number alpha = c.factor(), beta = c.factor();
    stored a = c.triangle(k, uplo), b = c.matrix(m, n), out = c.matrix(m, n), expected = out;
    dense whole = a.values();
    for (index i = 0; i < k; ++i) {
      for (index j = 0; j < k; ++j)
        if (!a.has(i, j)) whole(i, j) = whole(j, i).conjugated(is_hermitian);
      if (is_hermitian) whole(i, i).im = 0, a.set(i, i, {whole(i, i).re, NAN});
    }
    add_product(alpha, is_left ? whole : b.values(), is_left ? b.values() : whole, beta, expected);
    c.call_with_layout(c.name(is_hermitian ? "hemm" : "symm"), side, uplo, m, n, alpha, a,
                       a.leading, b, b.leading, beta, out, out.leading);
    c.check(out, expected);
  }
}

TEST_CASE("syrk, herk, syr2k and her2k have the bits of one or two gemms") {
  for (int round = 4; round < 700; ++round) {
    blas_case c(round);
    const bool is_hermitian = c.type.is_complex() && c.below(2) == 0, has_two = c.below(2) == 0;
    const option uplo = c.uplo();
    const option trans = c.trans(is_hermitian ? "NC" : c.type.is_complex() ? "NT" : "NTC");
    const index n = outer_size(c, round), k = inner_size(c, round);
    number alpha = c.factor(), beta = c.factor();
    if (is_hermitian) beta.im = 0, alpha.im = has_two ? alpha.im : 0;
    stored a = operand(c, trans, n, k), b = operand(c, trans, n, k), out = c.triangle(n, uplo);
    if (beta.is(0)) c.spoil(out);
    stored expected = out;
    const dense left = op(trans, a), right = has_two ? op(trans, b) : left;
    const bool changes = add_product(alpha, left, right.transposed(is_hermitian), beta, expected);
    if (has_two)
      add_product(alpha.conjugated(is_hermitian), right, left.transposed(is_hermitian), {1},
                  expected);
    for (index j = 0; j < n && is_hermitian && changes; ++j)
      expected.set(j, j, {expected.get(j, j).re});

    const std::string name =
        c.name(std::string(is_hermitian ? "her" : "syr") + (has_two ? "2k" : "k"));
    const auto call = [&](auto own_alpha, auto own_beta) {
      has_two ? c.call_with_layout(name, uplo, trans, n, k, alpha, a, a.leading, b, b.leading,
                                   own_beta, out, out.leading)
              : c.call_with_layout(name, uplo, trans, n, k, own_alpha, a, a.leading, own_beta, out,
                                   out.leading);
    };
    is_hermitian ? call(blas_case::real_scalar{alpha.re}, blas_case::real_scalar{beta.re})
                 : call(alpha, beta);
    c.check(out, expected);
  }
}

TEST_CASE("trmm and trsm have the contract's bits in every layout") {
  for (int round = 0; round < 700; ++round) {
    blas_case c(round);
    const option side = c.side(), uplo = c.uplo(), trans = c.trans(), diag = c.diag();
    const bool is_left = side.letter == 'L', solves = c.below(2) == 0;
    const index k = round < 8 ? 257 + c.below(80) : round < 16 ? 70 : c.size(140);
    const index other = round < 8 ? 37 : round < 16 ? 530 : c.size(50);
    const index m = is_left ? k : other, n = is_left ? other : k;
    const number alpha = c.factor();
    stored a = c.triangle(k, uplo), b = c.matrix(m, n);
    c.prepare_diagonal(a, diag);
    if (alpha.is(0)) c.spoil(a), c.spoil(b);

    dense x = is_left ? b.values() : b.values().transposed();
    for (number& value : x.values) value = alpha.is(0) ? number{} : c.type.scaled(alpha, value);
    if (!alpha.is(0))
      c.type.apply_triangle(is_left ? op(trans, a) : op(trans, a).transposed(),
                            ((uplo.letter == 'L') == (trans.letter == 'N')) == is_left,
                            diag.letter == 'U', solves, x, 0, k);
    stored expected = b;
    for (index i = 0; i < m; ++i)
      for (index j = 0; j < n; ++j) expected.set(i, j, is_left ? x(i, j) : x(j, i));
    c.call_with_layout(c.name(solves ? "trsm" : "trmm"), side, uplo, trans, diag, m, n, alpha, a,
                       a.leading, b, b.leading);
    c.check(b, expected);
  }
}

// Netlib's programs try the other routines' bad arguments.
TEST_CASE("gemmt reports its first bad argument, and writes nothing") {
  for (int round = 0; round < 12; ++round) {
    blas_case c(round);
    stored a = c.matrix(3, 3), out = c.matrix(3, 3);
    const stored before = out;
    for (const int position : {1, 2, 3, 4, 5, 8, 10, 13}) {
      const auto pick = [&](int own, auto good, auto bad) { return own >= position ? bad : good; };
      const option unknown{'X', 0}, plain{'n', 111};
      const index three = 3, two = 2, negative = -1;
      c.call_with_layout(c.name("gemmt"), pick(1, c.uplo(), unknown), pick(2, plain, unknown),
                         pick(3, plain, unknown), pick(4, three, negative),
                         pick(5, three, negative), number{1}, a, pick(8, three, two), a,
                         pick(10, three, two), number{0}, out, two);
      CHECK(last_complaint() == (c.is_fortran
                                     ? "SDCZ"[round % 4] + ("GEMMT" + std::to_string(position))
                                     : "cblas_" + c.name("gemmt") + std::to_string(position + 1)));
    }
    CHECK(out.bytes == before.bytes);
  }
}

}  // namespace
}  // namespace spanwise::test::blas
