// The options of the routines in blas.hpp, which includes this header.
#pragma once

#include <spanwise/detail/operations/gemm_arguments.hpp>

namespace spanwise {

/// This names one half of a square matrix, as it is passed. Either half includes the diagonal.
enum class triangle {
  /// These are the elements whose row is at least their column.
  lower,
  /// These are the elements whose row is at most their column.
  upper,
};

/// These are the options of `gemv`, `syrk` and `herk`. Alpha and beta are rounded to `T`, and may
/// be complex if that is.
template <class T>
struct scaling_options {
  /// This multiplies the product. If it is 0, the product is not computed.
  detail::factor_t<T> alpha = 1;
  /// This multiplies the output's old values. If it is 0, they are not read.
  detail::factor_t<T> beta = 0;
};

/// These are the options of `trmm` and `trsm`, for elements of type `T`.
template <class T>
struct triangular_options {
  /// This multiplies B first, after being rounded to `T`. If it is 0, B becomes 0.
  detail::factor_t<T> alpha = 1;
  /// If this is true, the triangle stands to the right of B, or of the unknown X.
  bool on_right = false;
  /// If this is true, the diagonal counts as ones, whatever it holds.
  bool unit_diagonal = false;
};

}  // namespace spanwise
