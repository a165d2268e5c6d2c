// Describes a batch of 16-bit or f32 matrices to TMA.
#pragma once

#include <cuda.h>

#include <cstdint>

#include "native/gpu/launch_site.hpp"

namespace spanwise::detail::native_gpu {

/// The length of a box's lines. TMA permutes (swizzles) the 16-byte pieces of each, so that a
/// column is spread over the banks of shared memory; 128 bytes is the longest line that it can
/// permute.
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

launch_error make_tensor_map(CUtensorMap& map, const matrix_lines& matrix, int box_lines);

}  // namespace spanwise::detail::native_gpu
