// Tile sizes. None has been timed: they follow from CDNA's 64 KiB of LDS for each compute unit and
// 512 registers for each lane of a SIMD, so that at least two workgroups share a compute unit.
#pragma once

#include <algorithm>

#include "native/blas/cuda/task.hpp"

namespace spanwise::detail::hip {

// These are not about CUDA.
using cuda::gemm_task, cuda::make_task, cuda::operand, cuda::output, cuda::vector_bytes;

/// A wavefront for each of a compute unit's four SIMDs.
inline constexpr int group_size = 256;

/// HIP counts a grid's threads in 32 bits. Workgroups loop over what is left.
inline constexpr std::int64_t most_groups = 1 << 22;

/// The sides of the square of C that a workgroup computes.
inline constexpr int small_tile = 64, large_tile = 128;

/// The values of k in LDS at a time: 64 bytes of each line, or enough for a vector for each thread.
template <class Input, class Stored>
constexpr int slab_depth(int tile) {
  constexpr int line_bytes = 64;
  return std::max<int>(line_bytes / sizeof(Stored),
                       vector_bytes / sizeof(Input) * group_size / tile);
}

}  // namespace spanwise::detail::hip
