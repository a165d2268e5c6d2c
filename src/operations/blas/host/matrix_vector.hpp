// The computations of level 2, on checked arguments with positive sizes. They share the work among
// threads, in ways that change no bit.
#pragma once

#include "src/operations/blas/host/routines.hpp"

namespace spanwise::detail::blas {

template <class T>
struct matrix_vector {
  using lines = cpu::stored_lines<T>;

  /// y = alpha total + beta y.
  struct target {
    T alpha, beta;
    strided_vector<T> y;
  };

  /// The contiguous lines of `a` are its columns if they are used across, and otherwise its rows.
  static void multiply_dense(const lines& a, cpu::line_uses uses, strided_vector<T> x,
                             const target& to);

  /// x may be y.
  static void multiply_stored(const lines& a, cpu::line_uses uses, cpu::diagonal_use diagonal,
                              strided_vector<T> x, const target& to);

  static void solve(const lines& a, cpu::line_uses uses, cpu::diagonal_use diagonal,
                    strided_vector<T> x);

  /// Adds x[i] (alpha y[j]) to element (i, j).
  struct term {
    T alpha;
    strided_vector<T> x, y;
  };

  /// Adds one or two terms, in order. `lines_are_rows` says which of i and j counts the lines.
  static void update(const lines& a, bool lines_are_rows, bool conjugates_y, const term* terms,
                     int count);
};

}  // namespace spanwise::detail::blas
