// Checks the routines of level 2, and describes their matrices as stored lines. A row-major matrix
// is the column-major one of its transpose.
#include "src/interfaces/blas/routines.hpp"
#include "src/operations/blas/host/matrix_vector.hpp"
#include "src/operations/blas/host/vector_tools.hpp"

namespace spanwise::detail::blas {
namespace {

using cpu::diagonal_use;

cpu::line_uses uses_of(transposition op, bool by_rows) {
  const bool along = op.transposes != by_rows;
  return {!along, along, op.conjugates, op.conjugates};
}

template <class T>
void check_size_of_triangle(checks& check, const arguments<T>& given, storage form) {
  check.size("n", given.n);
  if (form == storage::band) check.size("k", given.k);
}

template <class T>
void check_stride_of_triangle(checks& check, const arguments<T>& given, storage form) {
  if (form == storage::full) check.leading("lda", given.lda, given.n);
  if (form == storage::band) check.require(given.lda > given.k, "lda", given.lda);
}

template <class T>
cpu::stored_lines<T> triangle_of(const arguments<T>& given, storage form, bool is_lower,
                                 bool with_diagonal) {
  const index n = given.n, near = with_diagonal ? 0 : -1;
  const index far = form == storage::band ? given.k : n;
  const bool lies_after = is_lower != given.by_rows;
  cpu::stored_lines<T> a{given.a, n, n, 0, 0, lies_after ? near : far, lies_after ? far : near};
  if (form == storage::packed) {
    a.stride = lies_after ? n : 0, a.growth = lies_after ? -1 : 1;
  } else if (form == storage::band) {
    a.stride = given.lda - 1, a.data += lies_after ? 0 : given.k;
  } else {
    a.stride = given.lda;
  }
  return a;
}

/// Calls `multiply(x, target)` if y = alpha A x + beta y needs the product, for A of m x n.
template <class T, class Multiply>
bad_argument end_product(checks& check, const arguments<T>& given, index m, index n,
                         const Multiply& multiply) {
  check.increment("incx", given.incx);
  check.increment("incy", given.incy);
  const bool has_product = given.alpha != T{};
  if (check.bad || m == 0 || n == 0 || (!has_product && given.beta == number_from<T>(1)))
    return check.bad;
  if (has_product) check.memory("a", given.a), check.memory("x", given.x);
  check.memory("y", given.y);
  if (check.bad) return check.bad;

  const strided_vector<T> y = vector_at(given.y, m, given.incy);
  if (has_product) {
    multiply(vector_at(given.x, n, given.incx), {given.alpha, given.beta, y});
  } else {
    static constexpr T zero{};
    kernels<T>().finish(m, number_from<T>(1), {&zero, 0}, given.beta, y);
  }
  return {};
}

}  // namespace

template <class T>
bad_argument level2<T>::general_product(const arguments<T>& given, variant kind) {
  checks check;
  const transposition op = check.trans("trans", given.trans);
  check.size("m", given.m);
  check.size("n", given.n);
  const index count = given.by_rows ? given.m : given.n, length = given.by_rows ? given.n : given.m;
  if (kind.form == storage::band) {
    check.size("kl", given.kl);
    check.size("ku", given.ku);
    check.require(!check.bad && given.lda > given.kl && given.lda - given.kl > given.ku, "lda",
                  given.lda);
  } else {
    check.leading("lda", given.lda, length);
  }
  const cpu::line_uses uses = uses_of(op, given.by_rows);
  return end_product(check, given, op.transposes ? given.n : given.m,
                     op.transposes ? given.m : given.n,
                     [&](strided_vector<T> x, const matrix_vector<T>::target& to) {
                       if (kind.form == storage::full)
                         return matrix_vector<T>::multiply_dense(
                             {given.a, count, length, given.lda, 0, count, length}, uses, x, to);
                       const index before = given.by_rows ? given.kl : given.ku;
                       const index after = given.by_rows ? given.ku : given.kl;
                       matrix_vector<T>::multiply_stored(
                           {given.a + before, count, length, given.lda - 1, 0, before, after}, uses,
                           diagonal_use::none, x, to);
                     });
}

template <class T>
bad_argument level2<T>::symmetric_product(const arguments<T>& given, variant kind) {
  checks check;
  const bool is_lower = check.is_lower(given.uplo);
  check_size_of_triangle(check, given, kind.form);
  check_stride_of_triangle(check, given, kind.form);
  return end_product(
      check, given, given.n, given.n, [&](strided_vector<T> x, const matrix_vector<T>::target& to) {
        matrix_vector<T>::multiply_stored(triangle_of(given, kind.form, is_lower, false),
                                          {true, true, given.by_rows, !given.by_rows},
                                          diagonal_use::real, x, to);
      });
}

template <class T>
bad_argument level2<T>::triangular(const arguments<T>& given, variant kind) {
  checks check;
  const bool is_lower = check.is_lower(given.uplo);
  const transposition op = check.trans("trans", given.trans);
  const diagonal_use diagonal =
      check.is_unit(given.diag) ? diagonal_use::unit : diagonal_use::stored;
  check_size_of_triangle(check, given, kind.form);
  check_stride_of_triangle(check, given, kind.form);
  check.increment("incx", given.incx);
  if (check.bad || given.n == 0) return check.bad;
  check.memory("a", given.a), check.memory("x", given.x);
  if (check.bad) return check.bad;

  const cpu::stored_lines<T> a = triangle_of(given, kind.form, is_lower, false);
  const strided_vector<T> x = vector_at(given.x, given.n, given.incx);
  if (kind.solves) {
    matrix_vector<T>::solve(a, uses_of(op, given.by_rows), diagonal, x);
  } else {
    matrix_vector<T>::multiply_stored(a, uses_of(op, given.by_rows), diagonal, x,
                                      {number_from<T>(1), T{}, x});
  }
  return {};
}

template <class T>
bad_argument level2<T>::general_update(const arguments<T>& given, variant kind) {
  checks check;
  const index count = given.by_rows ? given.m : given.n, length = given.by_rows ? given.n : given.m;
  check.size("m", given.m);
  check.size("n", given.n);
  check.increment("incx", given.incx);
  check.increment("incy", given.incy);
  check.leading("lda", given.lda, length);
  if (check.bad || count == 0 || length == 0 || given.alpha == T{}) return check.bad;
  check.memory("x", given.x), check.memory("y", given.y), check.memory("a", given.a);
  if (check.bad) return check.bad;

  const typename matrix_vector<T>::term term{given.alpha, vector_at(given.x, given.m, given.incx),
                                             vector_at(given.y, given.n, given.incy)};
  matrix_vector<T>::update({given.a, count, length, given.lda, 0, count, length}, given.by_rows,
                           kind.conjugates, &term, 1);
  return {};
}

template <class T>
bad_argument level2<T>::symmetric_update(const arguments<T>& given, variant kind) {
  checks check;
  const bool is_lower = check.is_lower(given.uplo);
  check_size_of_triangle(check, given, kind.form);
  check.increment("incx", given.incx);
  if (kind.has_two_terms) check.increment("incy", given.incy);
  check_stride_of_triangle(check, given, kind.form);
  if (check.bad || given.n == 0 || given.alpha == T{}) return check.bad;
  check.memory("x", given.x);
  if (kind.has_two_terms) check.memory("y", given.y);
  check.memory("a", given.a);
  if (check.bad) return check.bad;

  const strided_vector<T> x = vector_at(given.x, given.n, given.incx);
  const strided_vector<T> y = kind.has_two_terms ? vector_at(given.y, given.n, given.incy) : x;
  const typename matrix_vector<T>::term terms[] = {{given.alpha, x, y},
                                                   {conjugate_if(true, given.alpha), y, x}};
  const cpu::stored_lines<T> a = triangle_of(given, kind.form, is_lower, true);
  matrix_vector<T>::update(a, given.by_rows, true, terms, kind.has_two_terms ? 2 : 1);
  if constexpr (is_complex<T>)
    for (index j = 0; j < given.n; ++j) a.origin(j)[j].im = 0;
  return {};
}

template struct level2<float>;
template struct level2<double>;
template struct level2<complex_number<float>>;
template struct level2<complex_number<double>>;

}  // namespace spanwise::detail::blas
