// Where a BLAS matrix lies in memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include <spanwise/detail/contract/gemm_problem.hpp>
#include <spanwise/detail/operations/element_table.hpp>

namespace spanwise::detail::blas {

/// The contiguous rows, or columns, of a matrix that is not empty.
struct matrix_lines {
  template <class Data>
  matrix_lines(const strided_matrix<Data>& matrix, std::int64_t rows, std::int64_t columns,
               element_type type)
      : first(static_cast<const std::byte*>(matrix.data)),
        // With both strides 1, the matrix is a single row or column.
        are_rows(matrix.column_stride == 1 && (matrix.row_stride != 1 || rows == 1)),
        count(are_rows ? rows : columns),
        line_bytes((are_rows ? columns : rows) * size_of(type)),
        stride_bytes((are_rows ? matrix.row_stride : matrix.column_stride) * size_of(type)) {}

  const std::byte* line(std::int64_t index) const { return first + index * stride_bytes; }
  std::int64_t spanned_bytes() const { return (count - 1) * stride_bytes + line_bytes; }
  // Sound: the integer is only inspected.
  std::intptr_t address() const { return reinterpret_cast<std::intptr_t>(first); }

  const std::byte* first;
  bool are_rows;
  std::int64_t count, line_bytes, stride_bytes;
};

inline matrix_lines lines_of_a(const gemm_problem& p) { return {p.a, p.m, p.k, p.input}; }
inline matrix_lines lines_of_b(const gemm_problem& p) { return {p.b, p.k, p.n, p.input}; }
inline matrix_lines lines_of_c(const gemm_problem& p) { return {p.c, p.m, p.n, p.output}; }

/// Errs only towards true, and not for the blocks of one array that LAPACK passes.
inline bool may_overlap(const matrix_lines& one, const matrix_lines& other) {
  const std::int64_t distance = other.address() - one.address();
  if (distance >= one.spanned_bytes() || -distance >= other.spanned_bytes()) return false;
  if (one.stride_bytes != other.stride_bytes) return true;
  const std::int64_t stride = one.stride_bytes, shift = (distance % stride + stride) % stride;
  return shift < one.line_bytes || shift + other.line_bytes > stride;
}

}  // namespace spanwise::detail::blas
