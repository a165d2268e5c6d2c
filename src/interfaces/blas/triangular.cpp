// A triangle is cut into two smaller ones and a rectangle, which is a GEMM. B's columns are
// independent, so threads can share either those or the GEMM's blocks.
#include "src/interfaces/blas/triangular.hpp"

#include <spanwise/detail/operations/element_table.hpp>

#include "src/interfaces/blas/product.hpp"
#include "src/interfaces/blas/vector_tools.hpp"

namespace spanwise::detail::blas {
namespace {

/// Up to this side, each thread takes columns of its own through the whole triangle, in pieces that
/// stay in its L2 cache.
constexpr index max_private_side = 256, piece_bytes = 256 << 10;

template <class Data>
cpu::matrix_window<Data> from(const cpu::matrix_window<Data>& matrix, index row, index column) {
  return {matrix.data + row * matrix.row_stride + column * matrix.column_stride, matrix.row_stride,
          matrix.column_stride};
}

template <class T>
void apply_leaf(const triangle_work<T>& work) {
  auto a = work.a;
  auto b = work.b;
  // Read backwards, an upper triangle is a lower one.
  if (!work.is_lower) {
    a = {from(a, work.side - 1, work.side - 1).data, -a.row_stride, -a.column_stride};
    b = {from(b, work.side - 1, 0).data, -b.row_stride, b.column_stride};
  }
  const buffer workspace(cpu::leaf_workspace_bytes<T>(work.side));
  (work.solves ? kernels<T>().solve_leaf : kernels<T>().multiply_leaf)(
      {a, work.side, work.conjugates, work.has_unit_diagonal}, b, work.columns, workspace.data());
}

/// `half(work)` deals with a smaller triangle, and `product` with the rectangle.
template <class T, class Half>
void apply_halves(const triangle_work<T>& work, const Half& half,
                  void (*product)(const blas_product&)) {
  const index cut = triangle_cut(work.side);
  triangle_work<T> top = work, bottom = work;
  top.side = cut;
  bottom.side -= cut, bottom.a = from(work.a, cut, cut), bottom.b = from(work.b, cut, 0);
  // The rectangle carries one half's rows of B into the other's.
  const triangle_work<T>&source = work.is_lower ? top : bottom,
        &target = work.is_lower ? bottom : top;
  const auto rectangle = work.is_lower ? from(work.a, cut, 0) : from(work.a, 0, cut);

  half(work.solves ? source : target);
  product({{.m = target.side,
            .n = work.columns,
            .k = source.side,
            .batches = 1,
            .input = element_type_of<T>,
            .output = element_type_of<T>,
            .tensor_tier = false,
            .alpha = work.solves ? -1.0 : 1.0,
            .beta = 1,
            .a = {rectangle.data, rectangle.row_stride, rectangle.column_stride, 0},
            .b = {source.b.data, source.b.row_stride, source.b.column_stride, 0},
            .c = {target.b.data, target.b.row_stride, target.b.column_stride, 0},
            .bias = nullptr},
           0,
           0,
           {work.conjugates}});
  half(work.solves ? target : source);
}

template <class T>
void apply_alone(const triangle_work<T>& work) {
  if (work.side <= triangle_leaf_side) return apply_leaf(work);
  apply_halves(work, apply_alone<T>, multiply_on_this_thread);
}

template <class T>
void apply_together(const triangle_work<T>& work) {
  if (work.side > max_private_side) return apply_halves(work, apply_together<T>, multiply_on_cpu);
  // This many of the triangle's multiply-adds take about as long as reading an element.
  constexpr index products_per_read = 8 / part_count<T>;
  constexpr index unit = 2 * cpu::max_vector_bytes / sizeof(T);
  const int threads =
      threads_for<T>(work.side * work.columns * (1 + work.side / products_per_read));
  share_evenly(threads, work.columns, unit, [&](index first, index end) {
    const index width = cpu::round_up(piece_bytes / index{sizeof(T)} / work.side, unit);
    for (triangle_work<T> piece = work; first < end; first += width) {
      piece.b = from(work.b, 0, first);
      piece.columns = std::min(width, end - first);
      apply_alone(piece);
    }
  });
}

template <class T>
void scale(const triangle_work<T>& work, T alpha) {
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
void apply_triangle(const triangle_work<T>& work, T alpha) {
  if (alpha != number_from<T>(1)) scale(work, alpha);
  if (alpha != T{}) apply_together(work);
}

template void apply_triangle(const triangle_work<float>&, float);
template void apply_triangle(const triangle_work<double>&, double);
template void apply_triangle(const triangle_work<complex_number<float>>&, complex_number<float>);
template void apply_triangle(const triangle_work<complex_number<double>>&, complex_number<double>);

}  // namespace spanwise::detail::blas
