// The product kernel reads whole vectors only, which keeps its loop short. Any other operand is
// first copied to workspace, with its lines aligned and padded with zeros.
#pragma once

#include "native/blas/hip/tuning.hpp"

namespace spanwise::detail::hip {

constexpr std::int64_t line_length(const operand& x, const gemm_task& task) {
  return x.k_major ? task.k : x.extent;
}

constexpr std::int64_t line_count(const operand& x, const gemm_task& task) {
  return x.k_major ? x.extent : task.k;
}

constexpr std::int64_t packed_pitch(const operand& x, const gemm_task& task) {
  return round_up(line_length(x, task), vector_bytes / size_of(task.input));
}

/// 0 if `x` is read in place.
constexpr std::int64_t packed_bytes(const operand& x, const gemm_task& task) {
  if (x.aligned && packed_pitch(x, task) == line_length(x, task)) return 0;
  return cuda::matrix_count(x, task.batches) * line_count(x, task) * packed_pitch(x, task) *
         size_of(task.input);
}

constexpr operand packed_at(const void* data, operand x, const gemm_task& task) {
  const std::int64_t pitch = packed_pitch(x, task);
  x.data = data;
  x.outer_stride = x.k_major ? pitch : 1;
  x.k_stride = x.k_major ? 1 : pitch;
  if (x.batch_stride != 0) x.batch_stride = line_count(x, task) * pitch;
  x.aligned = true;
  return x;
}

}  // namespace spanwise::detail::hip
