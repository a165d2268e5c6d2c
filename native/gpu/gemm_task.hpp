// A GEMM in the form that the kernels take it: A and B are described alike, so that they can swap.
#pragma once

#include <cstdint>

#include <spanwise/detail/contract/blas_product.hpp>
#include <spanwise/detail/contract/rounding.hpp>
#include <spanwise/detail/operations/element_table.hpp>

#include "native/gpu/launch_site.hpp"

namespace spanwise::detail::native_gpu {

/// A or B. Its outer index is A's row or B's column. A line is a row or a column, whichever has its
/// elements closer together in memory. Strides count elements.
struct operand {
  const void* data;
  std::int64_t extent;  ///< Of the outer index.
  std::int64_t outer_stride, k_stride, batch_stride;
  /// The elements from this offset on fill only part of a vector, so a vector load would overrun.
  std::int64_t whole_vectors_end;
  bool k_major;  ///< Whether its lines lie along k. If not, it is outer-major.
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
  /// If so, C is complex, and each square of four sums gives one element. The strides count those.
  bool joins_parts, conjugates_a, conjugates_b;
  double alpha_imaginary, beta_imaginary;
};

struct gemm_task {
  operand a, b;
  output c;
  std::int64_t k, batches, segment_length;
  /// 1, or the number of segments. Then each segment's sums go to a matrix of their own.
  std::int64_t splits;
  element_type input;
  void* relay = nullptr;  ///< If set, where thread blocks pass unfinished sums to each other.
};

/// The number of distinct matrices in a batch of `x`.
constexpr std::int64_t matrix_count(const operand& x, std::int64_t batches) {
  return x.batch_stride == 0 ? 1 : batches;
}

constexpr std::int64_t line_length(const operand& x, const gemm_task& task) {
  return x.k_major ? task.k : x.extent;
}

constexpr std::int64_t line_count(const operand& x, const gemm_task& task) {
  return x.k_major ? x.extent : task.k;
}

/// Describes a copy of `x` at `data`, with aligned lines that are `pitch` elements apart.
operand packed_at(const void* data, operand x, std::int64_t pitch, const gemm_task& task);

/// Where a split task writes each segment's sums as they are: by batch and then segment, in
/// matrices whose rows are `pitch` elements apart.
output segment_sums_at(void* data, std::int64_t pitch, const gemm_task& task);

/// For the task that computes the parts of a complex product.
output joined_output(const blas_product& whole, bool transposes);

/// Whether each of the operand's lines starts at a multiple of `bytes`.
bool lines_start_at_multiples(const operand& x, element_type type, int bytes);

/// With `transposes`, the task is the equivalent C' = B' A'. Products commute, so no bit changes.
gemm_task make_task(const gemm_problem& problem, bool tensor_tier, bool transposes);

}  // namespace spanwise::detail::native_gpu
