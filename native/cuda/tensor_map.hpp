// Describes a batch of 16-bit matrices to Hopper's copy engine.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <cstdint>

namespace spanwise::detail::cuda {

/// The elements in a line of a box: 128 bytes, the widest swizzle.
inline constexpr int box_length = 64;

/// Strides count elements, and are multiples of 16 bytes.
struct matrix_lines {
  const void* data;
  std::int64_t length, lines, batches;
  std::int64_t line_stride, batch_stride;
};

cudaError_t make_tensor_map(CUtensorMap& map, const matrix_lines& matrix, int box_lines);

}  // namespace spanwise::detail::cuda
