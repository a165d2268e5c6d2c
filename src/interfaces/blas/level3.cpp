// Checks the routines of level 3, and states each as one or two products or as a triangle's work.
#include <spanwise/detail/operations/element_table.hpp>

#include "src/interfaces/blas/product.hpp"
#include "src/interfaces/blas/routines.hpp"
#include "src/operations/blas/host/routines.hpp"

namespace spanwise::detail::blas {
namespace {

/// op(X), as a product takes it.
template <class T>
struct operand {
  const char* name;
  T* data;
  index leading;
  bool by_rows;
  operand_form form{};

  template <class Data>
  strided_matrix<Data> strided() const {
    return {data, by_rows ? leading : 1, by_rows ? 1 : leading, 0};
  }
  operand turned(bool conjugates) const {
    return {name, data, leading, !by_rows, {form.is_conjugated != conjugates}};
  }
};

template <class T>
operand<T> checked_operand(checks& check, const char* name, T* data, const char* leading_name,
                           index leading, bool by_rows, transposition op, index rows,
                           index columns) {
  by_rows = by_rows != op.transposes;
  check.leading(leading_name, leading, by_rows ? columns : rows);
  return {name, data, leading, by_rows, {is_complex<T> && op.conjugates}};
}

matrix_part part_of(bool is_lower) { return is_lower ? matrix_part::lower : matrix_part::upper; }

/// C = alpha A B + beta C, in one part of C.
template <class T>
struct product {
  index m, n, k;
  T alpha;
  operand<T> a, b;
  T beta;
  operand<T> c;
  matrix_part written = matrix_part::whole;

  bool adds_nothing() const { return alpha == T{} || k == 0; }
  bool changes_nothing() const {
    return m == 0 || n == 0 || (adds_nothing() && beta == number_from<T>(1));
  }

  /// Returns a matrix that is needed and null.
  bad_argument run() const {
    if (changes_nothing()) return {};
    checks check;
    if (!adds_nothing()) check.memory(a.name, a.data), check.memory(b.name, b.data);
    check.memory(c.name, c.data);
    if (check.bad) return check.bad;
    multiply({{.m = m,
               .n = n,
               .k = adds_nothing() ? 0 : k,
               .batches = 1,
               .input = element_type_of<T>,
               .output = element_type_of<T>,
               .tensor_tier = false,
               .alpha = real_part(alpha),
               .beta = real_part(beta),
               .a = a.template strided<const void>(),
               .b = b.template strided<const void>(),
               .c = c.template strided<void>(),
               .bias = nullptr},
              imaginary_part(alpha),
              imaginary_part(beta),
              a.form,
              b.form,
              written});
    return {};
  }
};

}  // namespace

template <class T>
bad_argument level3<T>::general_product(const arguments<T>& given, variant kind) {
  checks check;
  const matrix_part written =
      kind.writes_triangle ? part_of(check.is_lower(given.uplo)) : matrix_part::whole;
  const transposition of_a = check.trans("transa", given.transa);
  const transposition of_b = check.trans("transb", given.transb);
  const index n = given.n, m = kind.writes_triangle ? n : given.m, k = given.k;
  if (!kind.writes_triangle) check.size("m", m);
  check.size("n", n);
  check.size("k", k);
  const bool by_rows = given.by_rows;
  const auto a = checked_operand(check, "a", given.a, "lda", given.lda, by_rows, of_a, m, k);
  const auto b = checked_operand(check, "b", given.b, "ldb", given.ldb, by_rows, of_b, k, n);
  const auto c = checked_operand(check, "c", given.c, "ldc", given.ldc, by_rows, {}, m, n);
  return check.bad ? check.bad
                   : product<T>{m, n, k, given.alpha, a, b, given.beta, c, written}.run();
}

template <class T>
bad_argument level3<T>::symmetric_product(const arguments<T>& given, variant kind) {
  checks check;
  const bool is_right = check.is_right(given.side), is_lower = check.is_lower(given.uplo);
  const index m = given.m, n = given.n, k = is_right ? n : m;
  check.size("m", m);
  check.size("n", n);
  const bool by_rows = given.by_rows;
  auto a = checked_operand(check, "a", given.a, "lda", given.lda, by_rows, {}, k, k);
  const auto b = checked_operand(check, "b", given.b, "ldb", given.ldb, by_rows, {}, m, n);
  const auto c = checked_operand(check, "c", given.c, "ldc", given.ldc, by_rows, {}, m, n);
  if (check.bad) return check.bad;
  a.form = {false, part_of(is_lower), kind.conjugates};
  return product<T>{m, n, k, given.alpha, is_right ? b : a, is_right ? a : b, given.beta, c}.run();
}

template <class T>
bad_argument level3<T>::symmetric_update(const arguments<T>& given, variant kind) {
  checks check;
  const matrix_part written = part_of(check.is_lower(given.uplo));
  const transposition op = check.trans("trans", given.trans);
  // A complex routine has only the one way to transpose that makes its kind of matrix.
  check.require(!is_complex<T> || !op.transposes || op.conjugates == kind.conjugates, "trans",
                given.trans.value);
  const index n = given.n, k = given.k;
  check.size("n", n);
  check.size("k", k);
  const bool by_rows = given.by_rows;
  const auto a = checked_operand(check, "a", given.a, "lda", given.lda, by_rows, op, n, k);
  const auto b = kind.has_two_terms
                     ? checked_operand(check, "b", given.b, "ldb", given.ldb, by_rows, op, n, k)
                     : a;
  const auto c = checked_operand(check, "c", given.c, "ldc", given.ldc, by_rows, {}, n, n);
  const product<T> first{n,          n, k,      given.alpha, a, b.turned(kind.conjugates),
                         given.beta, c, written};
  if (check.bad || first.changes_nothing()) return check.bad;
  if (const bad_argument bad = first.run()) return bad;
  if (kind.has_two_terms) {
    const T alpha = conjugate_if(kind.conjugates, given.alpha), one = number_from<T>(1);
    product<T>{n, n, k, alpha, b, a.turned(kind.conjugates), one, c, written}.run();
  }
  if constexpr (is_complex<T>)
    for (index j = 0; kind.conjugates && j < n; ++j) given.c[j * given.ldc + j].im = 0;
  return {};
}

template <class T>
bad_argument level3<T>::triangular(const arguments<T>& given, variant kind) {
  checks check;
  const bool is_right = check.is_right(given.side), is_lower = check.is_lower(given.uplo);
  const transposition op = check.trans("transa", given.transa);
  const bool is_unit = check.is_unit(given.diag);
  const index m = given.m, n = given.n, side = is_right ? n : m;
  check.size("m", m);
  check.size("n", n);
  auto a = checked_operand(check, "a", given.a, "lda", given.lda, given.by_rows, op, side, side);
  auto b = checked_operand(check, "b", given.b, "ldb", given.ldb, given.by_rows, {}, m, n);
  if (check.bad || m == 0 || n == 0) return check.bad;
  if (given.alpha != T{}) check.memory("a", given.a);
  check.memory("b", given.b);
  if (check.bad) return check.bad;

  // B A is the transpose of A' B'.
  if (is_right) a = a.turned(false), b = b.turned(false);
  apply_triangle<T>({.a = a.template strided<const T>(),
                     .b = b.template strided<T>(),
                     .side = side,
                     .columns = is_right ? m : n,
                     .is_lower = (is_lower != op.transposes) != is_right,
                     .conjugates = a.form.is_conjugated,
                     .has_unit_diagonal = is_unit,
                     .solves = kind.solves},
                    given.alpha);
  return {};
}

template struct level3<float>;
template struct level3<double>;
template struct level3<complex_number<float>>;
template struct level3<complex_number<double>>;

}  // namespace spanwise::detail::blas
