// trmm and trsm with the triangle on the left, and how the contract cuts them into GEMMs.
#pragma once

#include <spanwise/detail/contract/blas_order.hpp>
#include <spanwise/detail/contract/blas_product.hpp>
#include <spanwise/detail/operations/element_table.hpp>

namespace spanwise::detail {

template <class Data>
strided_matrix<Data> from_element(strided_matrix<Data> matrix, std::int64_t row,
                                  std::int64_t column) {
  matrix.data += row * matrix.row_stride + column * matrix.column_stride;
  return matrix;
}

/// C = alpha A B + beta C, for a real alpha and beta.
template <class T>
blas_product plain_product(std::int64_t m, std::int64_t n, std::int64_t k, double alpha,
                           strided_matrix<const T> a, strided_matrix<const T> b, double beta,
                           strided_matrix<T> c) {
  return {{.m = m,
           .n = n,
           .k = k,
           .batches = 1,
           .input = element_type_of<T>,
           .output = element_type_of<T>,
           .tensor_tier = false,
           .alpha = alpha,
           .beta = beta,
           .a = {a.data, a.row_stride, a.column_stride, a.batch_stride},
           .b = {b.data, b.row_stride, b.column_stride, b.batch_stride},
           .c = {c.data, c.row_stride, c.column_stride, c.batch_stride},
           .bias = nullptr}};
}

/// B becomes A B, or the solution of A X = B. A is side x side, and B is side x columns.
template <class T>
struct triangle_problem {
  strided_matrix<const T> a;
  strided_matrix<T> b;
  std::int64_t side, columns;
  bool is_lower, conjugates, has_unit_diagonal, solves;

  /// For a side above `triangle_leaf_side`: calls `half` for each of two smaller triangles, and
  /// between those `multiply` for the rectangle, which carries one half's rows into the other's.
  template <class Half, class Multiply>
  void by_halves(const Half& half, const Multiply& multiply) const {
    const std::int64_t cut = triangle_cut(side);
    triangle_problem top = *this, bottom = *this;
    top.side = cut;
    bottom.side -= cut, bottom.a = from_element(a, cut, cut), bottom.b = from_element(b, cut, 0);
    const triangle_problem& source = is_lower ? top : bottom;
    const triangle_problem& target = is_lower ? bottom : top;
    blas_product rectangle =
        plain_product<T>(target.side, columns, source.side, solves ? -1 : 1,
                         is_lower ? from_element(a, cut, 0) : from_element(a, 0, cut),
                         {source.b.data, b.row_stride, b.column_stride, 0}, 1, target.b);
    rectangle.a_form.is_conjugated = conjugates;
    half(solves ? source : target);
    multiply(rectangle);
    half(solves ? target : source);
  }
};

}  // namespace spanwise::detail
