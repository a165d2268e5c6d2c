// The rules of the arguments of GEMM and the other BLAS routines. Sizes, overlap and devices are
// left to `queue_call`.
#pragma once

#include <spanwise/detail/operations/blas_request.hpp>
#include <spanwise/detail/operations/gemm_request.hpp>

namespace spanwise::detail {

/// Throws `errc::invalid_argument` unless the types, shapes and strides make a product.
void validate(const gemm_request& request);
void validate(const blas_request& request);

/// An alpha or a beta, rounded to the arithmetic of `type`.
inline complex_number<double> rounded_for(element_type type, complex_number<double> factor) {
  if (arithmetic_type_of(type) == element_type::f64) return factor;
  return {static_cast<float>(factor.re), static_cast<float>(factor.im)};
}

/// The axes of a matrix, or of each matrix in a batch.
inline int row_axis(const footprint& matrix) { return matrix.rank - 2; }
inline int column_axis(const footprint& matrix) { return matrix.rank - 1; }

inline index_t rows_of(const footprint& matrix) { return matrix.extents[row_axis(matrix)]; }
inline index_t columns_of(const footprint& matrix) { return matrix.extents[column_axis(matrix)]; }
inline index_t batches_of(const footprint& matrix) {
  return matrix.rank == 3 ? matrix.extents[0] : 1;
}

}  // namespace spanwise::detail
