// Loads a tile of A or B by TMA, in square boxes of 16-bit values.
//
// TMA takes longer to zero-fill a line past the operand's end than to load one. Such lines
// reach no element of C, so they are left out, and a stage holds anything in their place.
#pragma once

#include <algorithm>

#include "native/blas/cuda/gemm.hpp"
#include "native/gpu/gemm_task.hpp"
#include "native/gpu/nvidia/tma.cuh"

namespace spanwise::detail::cuda {

/// A tile's boxes follow each other along its outer index.
inline constexpr int box_bytes = box_length * box_line_bytes;

struct operand_maps {
  CUtensorMap whole;
  CUtensorMap last;  ///< For a last box of `last_lines`; unset if that is 0.
};

/// Only a k-major operand can end between the lines of a box.
constexpr int last_lines(const operand& x) {
  return x.k_major ? static_cast<int>(x.extent % box_length) : 0;
}

inline launch_error make_operand_maps(operand_maps& maps, const operand& x, const gemm_task& task) {
  const std::int64_t matrices = matrix_count(x, task.batches);
  const matrix_lines lines =
      x.k_major ? matrix_lines{x.data, task.k, x.extent, matrices, x.outer_stride, x.batch_stride}
                : matrix_lines{x.data, x.extent, task.k, matrices, x.k_stride, x.batch_stride};
  if (const launch_error error = make_tensor_map(maps.whole, lines, box_length)) return error;
  return last_lines(x) > 0 ? make_tensor_map(maps.last, lines, last_lines(x)) : nullptr;
}

__device__ inline void prefetch_maps(const operand_maps& maps, const operand& x) {
  prefetch_map(maps.whole);
  if (last_lines(x) > 0) prefetch_map(maps.last);
}

/// One thread's loads of a tile of `Boxes` boxes. `Blocks` blocks of a cluster have the tile in
/// common, and each loads a share of it for all.
template <int Boxes, int Blocks>
class box_loader {
 public:
  /// The tile starts at the outer index `outer`, which may lie past the end.
  __device__ box_loader(const operand& x, const operand_maps& maps, std::int64_t outer,
                        std::int64_t batch)
      : maps_(maps),
        k_major_(x.k_major),
        outer_(static_cast<int>(outer)),
        batch_(x.batch_stride == 0 ? 0 : static_cast<int>(batch)),
        lines_(std::clamp(static_cast<int>(x.extent) - outer_, 0, Boxes * box_length)) {
    if (!k_major_) lines_ = static_cast<int>(round_up(lines_, box_length));
  }

  /// What one `load` of each block brings to every block.
  __device__ int bytes() const { return lines_ * box_line_bytes; }

  /// Loads `box_length` values of k from `k` on, with zeros past the end.
  __device__ __forceinline__ void load(shared_address tile, int k, shared_address barrier) const {
#pragma unroll
    for (int i = 0; i < Boxes; ++i) {
      const int left = lines_ - i * box_length, outer = outer_ + i * box_length;
      if (left > 0 && i % Blocks == blockIdx.x % Blocks)
        load_box<Blocks>(tile + i * box_bytes, left < box_length ? maps_.last : maps_.whole,
                         {k_major_ ? k : outer, k_major_ ? outer : k, batch_}, barrier);
    }
  }

 private:
  const operand_maps& maps_;
  bool k_major_;
  int outer_, batch_, lines_;
};

}  // namespace spanwise::detail::cuda
