// What every GEMM kernel is given. Plain data, so that nvcc and hipcc can include it.
#pragma once

#include <cstdint>

#include <spanwise/detail/contract/element_type.hpp>

namespace spanwise::detail {

/// The contract sums k in segments of this length; see docs/reference/numerics.md.
inline constexpr std::int64_t gemm_segment_length = 4096;

/// A batch of matrices in the memory of the device that runs the kernel. Strides count elements,
/// and are never negative.
template <class Data>
struct strided_matrix {
  Data* data;
  std::int64_t row_stride;
  std::int64_t column_stride;
  std::int64_t batch_stride;
};

/// C = alpha A B + beta C + bias, already validated: m, n and batches are positive, and C overlaps
/// neither itself nor an input. With alpha = 0 the caller sets k = 0; then A and B are not read.
struct gemm_problem {
  std::int64_t m, n, k, batches;
  element_type input;   ///< Of A and B.
  element_type output;  ///< Of C: the input's type, or f32 for 16-bit inputs.
  bool tensor_tier;     ///< Only with 16-bit inputs.
  double alpha, beta;   ///< Exactly representable in the arithmetic type.
  strided_matrix<const void> a, b;
  strided_matrix<void> c;
  const void* bias;  ///< n adjacent values of the arithmetic type (f64 or f32), or null.
};

template <class Data>
constexpr strided_matrix<Data> transposed(const strided_matrix<Data>& matrix) {
  return {matrix.data, matrix.column_stride, matrix.row_stride, matrix.batch_stride};
}

/// C' = B' A'. Its bias has a value for each row, which the caller must allow for.
constexpr gemm_problem transposed(const gemm_problem& problem) {
  gemm_problem result = problem;
  result.m = problem.n;
  result.n = problem.m;
  result.a = transposed(problem.b);
  result.b = transposed(problem.a);
  result.c = transposed(problem.c);
  return result;
}

}  // namespace spanwise::detail
