// The product kernel reads whole vectors only, which keeps its loop short. Any other operand is
// first copied to workspace, with its lines aligned and padded with zeros.
#pragma once

#include "native/blas/hip/tuning.hpp"

namespace spanwise::detail::hip {

constexpr std::int64_t packed_pitch(const operand& x, const gemm_task& task) {
  return round_up(line_length(x, task), vector_bytes / size_of(task.input));
}

/// 0 if `x` is read in place.
constexpr std::int64_t packed_bytes(const operand& x, const gemm_task& task) {
  if (x.aligned && packed_pitch(x, task) == line_length(x, task)) return 0;
  return matrix_count(x, task.batches) * line_count(x, task) * packed_pitch(x, task) *
         size_of(task.input);
}

}  // namespace spanwise::detail::hip
