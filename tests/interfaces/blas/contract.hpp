// The BLAS's part of the numeric contract as plain loops. It shares no code with the library.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace spanwise::test::blas {

using index = std::int64_t;

/// Holds a value of any of the four types.
struct number {
  double re = 0, im = 0;

  number operator-() const { return {-re, -im}; }
  number conjugated(bool is_so = true) const { return {re, is_so ? -im : im}; }
  bool is(double real) const { return re == real && im == 0; }
};

struct dense {
  dense(index row_count, index column_count)
      : rows(row_count), columns(column_count), values(row_count * column_count) {}

  number& operator()(index i, index j) { return values[i * columns + j]; }
  number operator()(index i, index j) const { return values[i * columns + j]; }
  dense transposed(bool conjugates = false) const;

  index rows, columns;
  std::vector<number> values;
};

/// The two factors of each term of a sum.
using factors = std::vector<std::pair<number, number>>;

struct arithmetic {
  char letter;  ///< s, d, c or z.

  bool is_single() const { return letter == 's' || letter == 'c'; }
  bool is_complex() const { return letter == 'c' || letter == 'z'; }

  /// For +, -, *, / and the root, rounding to double first changes no float.
  double rounded(double value) const { return is_single() ? static_cast<float>(value) : value; }
  double fma(double a, double b, double c) const;

  number add(number z, number w) const;
  number times(number s, number z) const;
  number multiply_add(number s, number z, number t) const;
  number divide(number z, number by) const;
  /// As `times` and `multiply_add`, for an alpha or a beta.
  number scaled(number alpha, number z) const;
  number add_scaled(number alpha, number z, number t) const;
  /// alpha total + beta old. Without a product, the first term is +0.
  number finish(number alpha, bool has_product, number total, number beta, number old) const;

  double reduce(const std::vector<double>& terms) const;
  number dot(const factors& terms) const;
  double norm(const std::vector<double>& parts) const;
  /// One sum in gemv's lanes, whose first term has this position.
  number lane_sum(const factors& terms, index position) const;
  number gemv_total(const factors& terms) const;
  number gemm_total(const factors& terms) const;

  /// B becomes A B, or the solution of A X = B, in the rows from `first` up to `end`.
  void apply_triangle(const dense& a, bool is_lower, bool is_unit, bool solves, dense& b,
                      index first, index end) const;

 private:
  using part = double number::*;
  number from_four_sums(const std::function<double(part, part)>& sum) const;
};

}  // namespace spanwise::test::blas
