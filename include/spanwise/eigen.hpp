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

/// Any dense type whose elements are in memory: `Matrix`, `Array`, `Map`, `Ref`, and their blocks,
/// rows and columns. A vector has one axis, and anything else two.
template <class Dense>
  requires std::is_base_of_v<Eigen::DenseCoeffsBase<Dense, Eigen::ReadOnlyAccessors>, Dense> &&
           ((Dense::Flags & Eigen::DirectAccessBit) != 0)
struct members<Dense> {
  static auto memory(auto& dense) {
    constexpr int rank = Dense::IsVectorAtCompileTime != 0 ? 1 : 2;
    using order =
        std::conditional_t<rank == 1 || Dense::IsRowMajor != 0, layout_right, layout_left>;
    using layout = std::conditional_t<Dense::InnerStrideAtCompileTime == 1, order, layout_stride>;
    detail::mapping<rank, layout> map;
    if constexpr (rank == 1) {
      map = {dense.size(), dense.innerStride()};
    } else {
      map = {{dense.rows(), dense.cols()}, {dense.rowStride(), dense.colStride()}};
    }
    using element = std::remove_pointer_t<decltype(dense.data())>;
    return detail::internals::make<view<element, rank, layout>>(dense.data(), map);
  }
};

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
