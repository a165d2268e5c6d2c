// The BLAS routines for any device: portable kernels around the device's best GEMM.
#pragma once

#include <bit>

#include <spanwise/detail/contract/rounding.hpp>

#include "offload/blas/routines.hpp"
#include "src/operations/blas/implementation.hpp"
#include "src/operations/blas/triangle_problem.hpp"

namespace spanwise::detail {

using portable_kernels::matrix_view;
using portable_kernels::vector_view;

/// Its arguments are valid, and its outputs are not empty.
template <class T>
struct device_routines {
  using kernels = portable_kernels::blas_kernels<T>;
  using ending = detail::ending<T>;

  const queue& where;
  queue_call& call;
  const gemm_implementation& gemm;

  void dot(vector_view<const T> x, bool conjugates_x, vector_view<const T> y, bool conjugates_y,
           T* result) const {
    kernels::dot(where, x, conjugates_x, y, conjugates_y, result);
  }
  void nrm2(vector_view<const T> x, part_t<T>* result) const { kernels::nrm2(where, x, result); }
  void axpy(T alpha, vector_view<const T> x, vector_view<T> y) const {
    kernels::axpy(where, alpha, x, y);
  }
  void ger(T alpha, vector_view<const T> x, vector_view<const T> y, bool conjugates_y, bool by_rows,
           matrix_view<T> a) const {
    kernels::ger(where, alpha, x, y, conjugates_y, by_rows, a);
  }

  void gemv(T alpha, matrix_view<const T> a, bool conjugates, vector_view<const T> x, T beta,
            vector_view<T> y) const {
    const index_t m = y.size(), step = y.stride(0);
    const index_t segments = alpha == T{} ? 0 : divide_up(x.size(), gemv_segment_length);
    if (segments == 1)
      return kernels::sum_segments(where, a, conjugates, x, {alpha, beta},
                                   {y.data(), {1, m}, {0, step}});
    if (segments == 0)
      return kernels::end_part(where, {}, {.beta = beta}, matrix_part::whole,
                               {y.data(), {1, 1, m}, {0, 0, step}});
    T* const sums = temporary_for<T>(call, segments * m);
    kernels::sum_segments(where, a, conjugates, x, {}, {sums, {segments, m}, {m, 1}});
    kernels::add_segments(where, {sums, {segments, m}, {m, 1}}, {alpha, beta}, y);
  }

  /// One triangle of a square product. Rectangles beside the diagonal are GEMMs. The squares on it
  /// are computed whole, apart, and half of each is kept.
  void multiply_into_triangle(blas_product product) const {
    if (gemm.takes_every_form) return gemm.run(where, call, product);
    if (product.written == matrix_part::upper) product = transposed(product);
    product.written = matrix_part::whole;
    const index_t n = product.n, side = std::min(diagonal_side(n), n);
    const auto at = [&](index_t row, index_t column, index_t rows, index_t columns, index_t count,
                        index_t period) {
      blas_product piece = product;
      piece.m = rows, piece.n = columns, piece.batches = count;
      if (product.k > 0) {
        piece.a = stepped(product.a, row, 0, period, 0);
        piece.b = stepped(product.b, 0, column, 0, period);
      }
      piece.c = stepped(product.c, row, column, period, period);
      return piece;
    };
    for_rectangles(n, side, [&](index_t start, index_t width, index_t height, index_t count) {
      multiply(at(start + width, start, height, width, count, 2 * width));
    });
    const auto squares = [&](index_t start, index_t own, index_t count) {
      if (own > 0) multiply_squares(at(start, start, own, own, count, side));
    };
    squares(0, side, n / side);
    squares(n - n % side, n % side, 1);
  }

  void clear_imaginary_diagonal(matrix_view<T> c) const {
    if constexpr (is_complex<T>) {
      portable_kernels::blas_kernels<part_t<T>>::scale(
          where, 0,
          {as_parts(c.data()) + 1, {1, c.extent(0)}, {0, 2 * (c.stride(0) + c.stride(1))}});
    }
  }

  void apply_triangle(const triangle_problem<T>& work, T alpha) const {
    if (alpha == T{} || (work.solves && alpha != number_from<T>(1)))
      kernels::scale(where, alpha, b_of(work));
    if (alpha == T{}) return;
    if (work.solves) return solve(work);
    const index_t most =
        round_up(std::max<index_t>(max_copy_bytes / index_t{sizeof(T)} / work.side, 1), 128);
    for (index_t first = 0; first < work.columns; first += most) {
      triangle_problem<T> piece = work;
      piece.b = from_element(work.b, 0, first);
      piece.columns = std::min(most, work.columns - first);
      multiply_from_copy(piece, alpha);
    }
  }

 private:
  static constexpr index_t max_copy_bytes = index_t{1} << 30;

  /// A batch whose matrices lie `down` rows and `across` columns apart.
  template <class Data>
  static strided_matrix<Data> stepped(strided_matrix<Data> matrix, index_t row, index_t column,
                                      index_t down, index_t across) {
    using element = std::conditional_t<std::is_const_v<Data>, const T, T>;
    matrix.data = static_cast<element*>(matrix.data) + row * matrix.row_stride +
                  column * matrix.column_stride;
    matrix.batch_stride = down * matrix.row_stride + across * matrix.column_stride;
    return matrix;
  }

  /// The rectangles that repeated cutting leaves beside squares of `least` along a diagonal of `n`,
  /// from the smallest up. `visit(start, width, height, count)` gets `count` alike, 2 width apart:
  /// each lies between the `width` positions from `start` and the `height` that follow.
  template <class Visit>
  static void for_rectangles(index_t n, index_t least, const Visit& visit) {
    for (index_t width = least; width < n; width *= 2) {
      const index_t count = n / (2 * width), rest = n % (2 * width);
      if (count > 0) visit(index_t{0}, width, width, count);
      if (rest > width) visit(n - rest, width, rest - width, index_t{1});
    }
  }

  /// Half of each square is wasted, but together they should give every compute unit a tile.
  index_t diagonal_side(index_t n) const {
    constexpr index_t tile = 128 / part_count<T>;
    const index_t filling = where.device().compute_units * tile * tile / n;
    return std::max<index_t>(tile, std::bit_floor(static_cast<std::uint64_t>(filling)));
  }

  /// A call of its own gives back the product's workspace.
  void multiply(const blas_product& product) const {
    queue_call own(where, call.name(), {});
    run_product(gemm, where, own, product);
    own.finish();
  }

  void multiply_squares(blas_product product) const {
    const auto factor = [](double re, double im) {
      return number_from<T>(static_cast<part_t<T>>(re), static_cast<part_t<T>>(im));
    };
    const index_t side = product.n, pitch = round_up(side, 16 / sizeof(T));
    const strided_matrix<void> c = product.c;
    const ending finish{
        product.k > 0 ? factor(product.alpha, product.alpha_imaginary) : factor(1, 0),
        factor(product.beta, product.beta_imaginary)};
    const point<3> extents{product.batches, side, side};
    portable_kernels::matrices<const T> sums;
    if (product.k > 0) {
      T* const memory = temporary_for<T>(call, product.batches * side * pitch);
      const bool by_rows = c.column_stride <= c.row_stride;
      product.c = {memory, by_rows ? pitch : 1, by_rows ? 1 : pitch, side * pitch};
      product.alpha = 1, product.alpha_imaginary = product.beta = product.beta_imaginary = 0;
      multiply(product);
      sums = {memory, extents, {side * pitch, product.c.row_stride, product.c.column_stride}};
    }
    kernels::end_part(
        where, sums, finish, matrix_part::lower,
        {static_cast<T*>(c.data), extents, {c.batch_stride, c.row_stride, c.column_stride}});
  }

  static matrix_view<const T> a_of(const triangle_problem<T>& work) {
    return {work.a.data, {work.side, work.side}, {work.a.row_stride, work.a.column_stride}};
  }
  static matrix_view<T> b_of(const triangle_problem<T>& work) {
    return {work.b.data, {work.side, work.columns}, {work.b.row_stride, work.b.column_stride}};
  }
  static portable_kernels::leaf_form form_of(const triangle_problem<T>& work) {
    return {work.is_lower, work.conjugates, work.has_unit_diagonal};
  }

  void solve(const triangle_problem<T>& work) const {
    if (work.side <= triangle_leaf_side)
      return kernels::solve_leaf(where, a_of(work), form_of(work), b_of(work));
    work.by_halves([this](const triangle_problem<T>& half) { solve(half); },
                   [this](const blas_product& product) { multiply(product); });
  }

  /// With B's old values in a copy, no piece waits for another of its size. So all the leaves are
  /// one kernel, and all the rectangles of one size one batch. Each element still gets its terms
  /// from the smallest piece up.
  void multiply_from_copy(const triangle_problem<T>& work, T alpha) const {
    queue_call own(where, call.name(), {});
    const matrix_view<T> b = b_of(work);
    const bool by_rows = b.stride(1) <= b.stride(0);
    const index_t pitch = round_up(b.extent(by_rows ? 1 : 0), 16 / sizeof(T));
    const strided_matrix<T> x{temporary_for<T>(own, pitch * b.extent(by_rows ? 0 : 1)),
                              by_rows ? pitch : 1, by_rows ? 1 : pitch, 0};
    const point<3> extents{1, work.side, work.columns};
    kernels::end_part(where, {b.data(), extents, {0, b.stride(0), b.stride(1)}}, {.alpha = alpha},
                      matrix_part::whole, {x.data, extents, {0, x.row_stride, x.column_stride}});
    kernels::multiply_leaves(where, a_of(work), form_of(work),
                             {x.data, b.extents(), {x.row_stride, x.column_stride}}, b);
    const strided_matrix<const T> old{x.data, x.row_stride, x.column_stride, 0};
    for_rectangles(
        work.side, triangle_leaf_side,
        [&](index_t start, index_t width, index_t height, index_t count) {
          const index_t source = work.is_lower ? start : start + width, period = 2 * width;
          const index_t target = work.is_lower ? start + width : start;
          blas_product product = plain_product<T>(
              work.is_lower ? height : width, work.columns, work.is_lower ? width : height, 1,
              stepped(work.a, target, source, period, period), stepped(old, source, 0, period, 0),
              1, stepped(work.b, target, 0, period, 0));
          product.batches = count;
          product.a_form.is_conjugated = work.conjugates;
          multiply(product);
        });
    own.finish();
  }
};

}  // namespace spanwise::detail
