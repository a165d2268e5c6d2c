// The portable kernels of the BLAS routines other than GEMM, and the two ends of a complex product.
// Each enqueues one kernel, on memory of the queue's device. A caller needs no OpenMP flag.
#pragma once

#include <spanwise/detail/contract/blas_order.hpp>
#include <spanwise/detail/contract/blas_product.hpp>
#include <spanwise/queue.hpp>

#include "offload/blas/operands.hpp"

namespace spanwise::detail::portable_kernels {

template <class T>
using vector_view = view<T, 1, layout_stride>;
template <class T>
using matrix_view = view<T, 2, layout_stride>;

/// How a triangle of at most `triangle_leaf_side` is used.
struct leaf_form {
  bool is_lower, conjugates, has_unit_diagonal;
};

template <class T>
struct blas_kernels {
  static void dot(const queue& q, vector_view<const T> x, bool conjugates_x, vector_view<const T> y,
                  bool conjugates_y, T* result);
  static void nrm2(const queue& q, vector_view<const T> x, part_t<T>* result);
  static void axpy(const queue& q, T alpha, vector_view<const T> x, vector_view<T> y);
  /// Leaves alone a row whose x is zero if `by_rows`, and otherwise a column whose y is.
  static void ger(const queue& q, T alpha, vector_view<const T> x, vector_view<const T> y,
                  bool conjugates_y, bool by_rows, matrix_view<T> a);

  /// Row s of `out` gets the sums of gemv's segment s.
  static void sum_segments(const queue& q, matrix_view<const T> a, bool conjugates,
                           vector_view<const T> x, ending<T> finish, matrix_view<T> out);
  /// Ends y with the rows of `sums`, added in order.
  static void add_segments(const queue& q, matrix_view<const T> sums, ending<T> finish,
                           vector_view<T> y);

  /// Ends one part of each matrix of `c`. Empty `totals` count as +0.
  static void end_part(const queue& q, matrices<const T> totals, ending<T> finish,
                       matrix_part written, matrices<T> c);
  static void scale(const queue& q, T alpha, matrix_view<T> b);

  /// Solves with one leaf, in B's place.
  static void solve_leaf(const queue& q, matrix_view<const T> a, leaf_form form, matrix_view<T> b);
  /// B = A X, where A counts as the leaves along its diagonal.
  static void multiply_leaves(const queue& q, matrix_view<const T> a, leaf_form form,
                              matrix_view<const T> x, matrix_view<T> b);
};

template <class Real>
struct complex_ends {
  using number = complex_number<Real>;

  /// Row 2 i of `to` gets the real parts of row i, and the next row its imaginary parts.
  static void separate_parts(const queue& q, matrices<const number> from, matrices<Real> to);

  /// Row 2 i of `sums` holds those of the real parts of A's row i, and the next row those of its
  /// imaginary parts. Empty sums count as +0.
  static void join_parts(const queue& q, matrices<const number> sums, bool conjugates_a,
                         bool conjugates_b, ending<number> finish, matrices<number> c);
};

}  // namespace spanwise::detail::portable_kernels
