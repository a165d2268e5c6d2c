// Eigen's matrices as arguments. Optional: no other header includes Eigen.
#pragma once

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <spanwise/members.hpp>

namespace spanwise {

/// What a body gets for a sparse matrix. Its outer index is the row if the matrix is row-major, and
/// otherwise the column. Entries `offsets[i]` to `offsets[i + 1]` belong to outer index i.
template <class Indices, class Values>
struct compressed_matrix {
  index_t rows, columns;
  Indices offsets, inner_indices;
  Values values;
};

namespace detail {

template <class Dense>
struct eigen_dense_members {
  /// A vector has one axis, and anything else two.
  static auto memory(auto& dense) {
    using element = std::remove_pointer_t<decltype(dense.data())>;
    using layout = std::conditional_t<Dense::IsRowMajor != 0, layout_right, layout_left>;
    if constexpr (Dense::IsVectorAtCompileTime != 0) {
      return view<element>(dense.data(), dense.size());
    } else {
      return view<element, 2, layout>(dense.data(), dense.rows(), dense.cols());
    }
  }
};

}  // namespace detail

template <class T, int... Option>
struct members<Eigen::Matrix<T, Option...>>
    : detail::eigen_dense_members<Eigen::Matrix<T, Option...>> {};

template <class T, int... Option>
struct members<Eigen::Array<T, Option...>>
    : detail::eigen_dense_members<Eigen::Array<T, Option...>> {};

/// Throws unless the matrix is compressed.
template <class T, int Options, class Index>
struct members<Eigen::SparseMatrix<T, Options, Index>> {
  static constexpr std::tuple list{
      [](auto& matrix) { return index_t{matrix.rows()}; },
      [](auto& matrix) { return index_t{matrix.cols()}; },
      [](auto& matrix) {
        if (!matrix.isCompressed())
          detail::refuse(errc::invalid_argument, "a sparse matrix of ", matrix.rows(), " x ",
                         matrix.cols(), " is not compressed; call makeCompressed()");
        return view<const Index>(matrix.outerIndexPtr(), matrix.outerSize() + 1);
      },
      [](auto& matrix) { return view<const Index>(matrix.innerIndexPtr(), matrix.nonZeros()); },
      [](auto& matrix) { return view(matrix.valuePtr(), matrix.nonZeros()); }};

  template <class Indices, class Values>
  static compressed_matrix<Indices, Values> assemble(index_t rows, index_t columns,
                                                     const Indices& offsets,
                                                     const Indices& inner_indices,
                                                     const Values& values) {
    return {rows, columns, offsets, inner_indices, values};
  }
};

}  // namespace spanwise
