// The fast way out for a 16-bit C that is not read: a warp rounds its sums into boxes in shared
// memory, and the copy engine stores them while the next tile is multiplied.
#pragma once

#include "native/cuda/copy_engine.cuh"
#include "native/cuda/mma_sums.cuh"

namespace spanwise::detail::cuda {

inline constexpr int output_box_rows = 16;
inline constexpr int output_box_bytes = output_box_rows * box_length * 2;

inline bool can_store_boxes(const gemm_task& task) {
  const output& c = task.c;
  // The copy engine clips a row only at a multiple of 16 bytes.
  return size_of(c.type) == 2 && c.aligned && task.b.extent % (vector_bytes / 2) == 0 &&
         c.beta == 0 && !(c.bias && c.bias_per_row);
}

template <class Out>
__device__ unsigned narrow_pair(float low, float high) {
  unsigned pair;
  if constexpr (std::is_same_v<Out, bf16>) {
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  } else {
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  }
  return pair;
}

/// A warp's `Boxes` boxes, which it fills in turn.
template <int Boxes>
class box_writer {
 public:
  __device__ explicit box_writer(shared_address boxes) : boxes_(boxes) {}

  template <class Out, int Columns>
  __device__ __forceinline__ void write(const gemm_task& task, const CUtensorMap& map,
                                        const work_item& item,
                                        mma_sums<float, output_box_rows, Columns>& tile) {
    scale_and_add_bias(task, item.column, tile);
    const int lane = this_lane();
#pragma unroll
    for (int column = 0; column < Columns; column += box_length) {
      const shared_address box = boxes_ + next_ * output_box_bytes;
      next_ = (next_ + 1) % Boxes;
      if (lane == 0) wait_for_stores<Boxes - 1>();
      __syncwarp();
#pragma unroll
      for (int j = 0; j < box_length / 8; j += 2) {
        const float* t = tile.fragment(0, column / 8 + j);
        const int swizzled = (j + lane / 16) ^ (lane % 8);
        asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                         box + lane % 16 * box_length * 2 + swizzled * vector_bytes),
                     "r"(narrow_pair<Out>(t[0], t[1])), "r"(narrow_pair<Out>(t[2], t[3])),
                     "r"(narrow_pair<Out>(t[4], t[5])), "r"(narrow_pair<Out>(t[6], t[7]))
                     : "memory");
      }
      publish_to_copy_engine();
      __syncwarp();
      const box_corner corner{static_cast<int>(item.column) + column, static_cast<int>(item.row),
                              static_cast<int>(item.batch)};
      if (lane == 0) store_box(map, corner, box);
    }
  }

 private:
  template <class Tile>
  __device__ __forceinline__ static void scale_and_add_bias(const gemm_task& task,
                                                            std::int64_t column, Tile& tile) {
    const float alpha = static_cast<float>(task.c.alpha);
#pragma unroll
    for (int i = 0; i < 4 * Tile::fragments_n; ++i)
      tile.sums[i] = alpha * final_total(tile.sums[i]);
    if (task.c.bias == nullptr) return;
    const int pair = this_lane() % 4 * 2;
    const float* bias = static_cast<const float*>(task.c.bias) + column + pair;
    const int columns = static_cast<int>(task.b.extent - column);
#pragma unroll
    for (int j = 0; j < Tile::fragments_n; ++j) {
#pragma unroll
      for (int i = 0; i < 4; ++i)
        tile.fragment(0, j)[i] += 8 * j < columns ? bias[8 * j + i % 2] : 0;
    }
  }

  shared_address boxes_;
  unsigned next_ = 0;
};

}  // namespace spanwise::detail::cuda
