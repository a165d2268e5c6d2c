// Describes a batch of 16-bit or f32 matrices to Hopper's copy engine.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <cstdint>

namespace spanwise::detail::cuda {

/// A line of a box is as long as the widest swizzle.
inline constexpr int box_line_bytes = 128;
/// In 16-bit elements.
inline constexpr int box_length = box_line_bytes / 2;

/// Strides count elements, and are multiples of 16 bytes.
struct matrix_lines {
  const void* data;
  std::int64_t length, lines, batches;
  std::int64_t line_stride, batch_stride;
  bool is_f32 = false;
};

cudaError_t make_tensor_map(CUtensorMap& map, const matrix_lines& matrix, int box_lines);

}  // namespace spanwise::detail::cuda
