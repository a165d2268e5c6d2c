// Tile sizes. None has been timed: they follow from CDNA's 64 KiB of shared memory for each compute
// unit and 512 registers for each lane of a SIMD, so that at least two thread blocks share a
// compute unit.
#pragma once

#include <algorithm>

#include "native/blas/hip/gemm.hpp"
#include "native/gpu/gemm_task.hpp"

namespace spanwise::detail::hip {

/// A wavefront for each of a compute unit's four SIMDs.
inline constexpr int block_threads = 256;

/// HIP counts a grid's threads in 32 bits. Thread blocks loop over what is left.
inline constexpr std::int64_t most_blocks = 1 << 22;

/// The sides of the square of C that a thread block computes.
inline constexpr int small_tile = 64, large_tile = 128;

/// The values of k in shared memory at a time: 64 bytes of each line, or enough for a vector for
/// each thread.
template <class Input, class Stored>
constexpr int slab_depth(int tile) {
  constexpr int line_bytes = 64;
  return std::max<int>(line_bytes / sizeof(Stored),
                       vector_bytes / sizeof(Input) * block_threads / tile);
}

}  // namespace spanwise::detail::hip
