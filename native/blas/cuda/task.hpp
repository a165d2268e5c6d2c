// A GEMM in the form that the kernels take it: A and B are described alike, so that they can swap.
#pragma once

#include <cstdint>

#include <spanwise/detail/contract/gemm_problem.hpp>
#include <spanwise/detail/contract/rounding.hpp>
#include <spanwise/detail/operations/element_table.hpp>

namespace spanwise::detail::cuda {

/// The width of the widest copy, and so the alignment that the fast paths need.
inline constexpr int vector_bytes = 16;
/// The unit in which L2 is read.
inline constexpr int sector_bytes = 32;

/// A or B. Its outer index is A's row or B's column. Strides count elements.
struct operand {
  const void* data;
  std::int64_t extent;  ///< Of the outer index.
  std::int64_t outer_stride, k_stride, batch_stride;
  std::int64_t whole_vectors_end;  ///< Later elements lie in a vector that runs past the last one.
  bool k_major;                    ///< Its lines, the runs of nearest neighbours, lie along k.
  bool aligned;  ///< Every line is contiguous and starts at a multiple of `vector_bytes`.
};

/// C, and all that happens to a sum on its way there.
struct output {
  void* data;
  std::int64_t row_stride, column_stride, batch_stride, split_stride;
  element_type type;
  bool aligned;       ///< Every row is contiguous and starts at a multiple of `vector_bytes`.
  bool bias_per_row;  ///< In a transposed task.
  const void* bias;
  double alpha, beta;
};

struct gemm_task {
  operand a, b;
  output c;
  std::int64_t k, batches, segment_length;
  /// 1, or the number of segments. Then each segment's sums go to a matrix of their own.
  std::int64_t splits;
  element_type input;
};

/// The number of distinct matrices in a batch of `x`.
constexpr std::int64_t matrix_count(const operand& x, std::int64_t batches) {
  return x.batch_stride == 0 ? 1 : batches;
}

/// Whether each of the operand's lines starts at a multiple of `bytes`.
bool lines_start_at_multiples(const operand& x, element_type type, int bytes);

/// With `transposes`, the task is the equivalent C' = B' A'. Products commute, so no bit changes.
gemm_task make_task(const gemm_problem& problem, bool tensor_tier, bool transposes);

}  // namespace spanwise::detail::cuda
