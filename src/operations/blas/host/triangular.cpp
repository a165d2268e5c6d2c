// A triangle is cut into two smaller ones and a rectangle, which is a GEMM. B's columns are
// independent, so threads can share either those or the GEMM's blocks.
#include "src/operations/blas/host/routines.hpp"

#include "src/operations/blas/host/vector_tools.hpp"

namespace spanwise::detail::blas {
namespace {

/// Up to this side, each thread takes columns of its own through the whole triangle, in pieces that
/// stay in its L2 cache.
constexpr index max_private_side = 256, piece_bytes = 256 << 10;

/// Read backwards, an upper triangle is a lower one.
template <class Data>
cpu::matrix_window<Data> as_lower(const strided_matrix<Data>& matrix, bool is_lower, index rows,
                                  bool turns_columns) {
  if (is_lower) return {matrix.data, matrix.row_stride, matrix.column_stride};
  return {from_element(matrix, rows - 1, turns_columns ? rows - 1 : 0).data, -matrix.row_stride,
          turns_columns ? -matrix.column_stride : matrix.column_stride};
}

template <class T>
void apply_leaf(const triangle_problem<T>& work) {
  const buffer workspace(cpu::leaf_workspace_bytes<T>(work.side));
  (work.solves ? kernels<T>().solve_leaf : kernels<T>().multiply_leaf)(
      {as_lower(work.a, work.is_lower, work.side, true), work.side, work.conjugates,
       work.has_unit_diagonal},
      as_lower(work.b, work.is_lower, work.side, false), work.columns, workspace.data());
}

template <class T>
void apply_alone(const triangle_problem<T>& work) {
  if (work.side <= triangle_leaf_side) return apply_leaf(work);
  work.by_halves(apply_alone<T>, multiply_on_this_thread);
}

template <class T>
void apply_together(const triangle_problem<T>& work) {
  if (work.side > max_private_side) return work.by_halves(apply_together<T>, multiply_on_cpu);
  // This many of the triangle's multiply-adds take about as long as reading an element.
  constexpr index products_per_read = 8 / part_count<T>;
  constexpr index unit = cpu::max_vector_bytes / sizeof(T) * 2;
  const int threads =
      threads_for<T>(work.side * work.columns * (1 + work.side / products_per_read));
  share_evenly(threads, work.columns, unit, [&](index first, index end) {
    const index width = cpu::round_up(piece_bytes / index{sizeof(T)} / work.side, unit);
    for (triangle_problem<T> piece = work; first < end; first += width) {
      piece.b = from_element(work.b, 0, first);
      piece.columns = std::min(width, end - first);
      apply_alone(piece);
    }
  });
}

template <class T>
void scale(const triangle_problem<T>& work, T alpha) {
  const bool by_rows = work.b.column_stride == 1 && (work.b.row_stride != 1 || work.side == 1);
  const index count = by_rows ? work.side : work.columns,
              length = by_rows ? work.columns : work.side;
  const index stride = by_rows ? work.b.row_stride : work.b.column_stride;
  share_evenly(threads_for<T>(count * length), count, 1, [&](index first, index end) {
    for (index j = first; j < end; ++j) {
      T* const line = work.b.data + j * stride;
      if (alpha == T{}) {
        std::fill_n(line, length, T{});
      } else {
        kernels<T>().finish(length, alpha, {line, 1}, T{}, {line, 1});
      }
    }
  });
}

}  // namespace

template <class T>
void apply_triangle(const triangle_problem<T>& work, T alpha) {
  if (alpha != number_from<T>(1)) scale(work, alpha);
  if (alpha != T{}) apply_together(work);
}

template void apply_triangle(const triangle_problem<float>&, float);
template void apply_triangle(const triangle_problem<double>&, double);
template void apply_triangle(const triangle_problem<complex_number<float>>&, complex_number<float>);
template void apply_triangle(const triangle_problem<complex_number<double>>&,
                             complex_number<double>);

}  // namespace spanwise::detail::blas
