// The epilogue for a C that need not be read: a warp puts its sums into boxes in shared memory,
// and TMA stores them, or adds them to an f32 C, while the next tile is multiplied.
#pragma once

#include "native/blas/cuda/mma_sums.cuh"
#include "native/gpu/nvidia/tma.cuh"

namespace spanwise::detail::cuda {

inline constexpr int output_box_rows = 16;
inline constexpr int output_box_bytes = output_box_rows * box_line_bytes;

inline bool can_store_boxes(const gemm_task& task) {
  const output& c = task.c;
  // TMA clips a row only at a multiple of 16 bytes.
  return size_of(c.type) == 2 && c.aligned && task.b.extent % (vector_bytes / 2) == 0 &&
         c.beta == 0 && !(c.bias && c.bias_per_row);
}

inline bool can_add_boxes(const gemm_task& task) {
  const output& c = task.c;
  return c.type == element_type::f32 && c.aligned && task.b.extent % (vector_bytes / 4) == 0 &&
         c.beta == 1 && c.bias == nullptr;
}

/// Whether adding the scaled tile to any C gives the same bits with subnormals flushed. Beside a
/// term of 2^-100 a subnormal is rounded away, and no cancellation can leave one.
template <class Tile>
__device__ __forceinline__ bool outweighs_subnormals(const gemm_task& task, const Tile& tile) {
  float least = fabsf(tile.sums[0]);
#pragma unroll
  for (const float sum : tile.sums) least = fminf(least, fabsf(sum));
  return __all_sync(~0U, least * fabsf(static_cast<float>(task.c.alpha)) >= 0x1p-100F);
}

/// A warp's `Boxes` boxes, which it fills in turn.
template <int Boxes>
class box_writer {
 public:
  __device__ explicit box_writer(shared_address boxes) : boxes_(boxes) {}

  template <class Out, int Columns>
  __device__ __forceinline__ void write(const gemm_task& task, const CUtensorMap& map,
                                        const tile_job& job,
                                        mma_sums<float, output_box_rows, Columns>& tile) {
    scale_and_add_bias(task, job.column, tile);
    const int lane = this_lane();
#pragma unroll
    for (int column = 0; column < Columns; column += box_length) {
      const shared_address box = next_free_box();
#pragma unroll
      for (int j = 0; j < box_length / 8; j += 2) {
        const float* t = tile.fragment(0, column / 8 + j);
        asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                         vector_in(box, lane % 16, j + lane / 16)),
                     "r"(narrow_pair<Out>(t[0], t[1])), "r"(narrow_pair<Out>(t[2], t[3])),
                     "r"(narrow_pair<Out>(t[4], t[5])), "r"(narrow_pair<Out>(t[6], t[7]))
                     : "memory");
      }
      if (publish()) store_box(map, corner_of(job, column), box);
    }
  }

  /// Needs `can_add_boxes` and `outweighs_subnormals`.
  template <int Columns>
  __device__ __forceinline__ void add(const gemm_task& task, const CUtensorMap& map,
                                      const tile_job& job,
                                      mma_sums<float, output_box_rows, Columns>& tile) {
    constexpr int length = box_line_bytes / sizeof(float);
    const float alpha = static_cast<float>(task.c.alpha);
    const int lane = this_lane();
#pragma unroll
    for (int column = 0; column < Columns; column += length) {
      const shared_address box = next_free_box();
#pragma unroll
      for (int i = 0; i < length / 4; ++i) {
        const float* pair = tile.fragment(0, column / 8) + 2 * i;
        asm volatile(
            "st.shared.v2.f32 [%0], {%1, %2};" ::"r"(
                vector_in(box, i % 2 * 8 + lane / 4, i / 2 * 2 + lane % 4 / 2) + lane % 2 * 8),
            "f"(alpha * pair[0]), "f"(alpha * pair[1])
            : "memory");
      }
      if (publish()) add_box(map, corner_of(job, column), box);
    }
  }

  /// Afterwards the warp may use the boxes' memory for something else.
  __device__ static void wait_until_free() {
    if (this_lane() == 0) wait_for_stores<0>();
    __syncwarp();
  }

 private:
  __device__ shared_address next_free_box() {
    const shared_address box = boxes_ + next_ * output_box_bytes;
    next_ = (next_ + 1) % Boxes;
    if (this_lane() == 0) wait_for_stores<Boxes - 1>();
    __syncwarp();
    return box;
  }

  __device__ static shared_address vector_in(shared_address box, int line, int index) {
    return box + line * box_line_bytes + (index ^ line % 8) * vector_bytes;
  }

  /// Returns whether this lane is the one to send the box.
  __device__ static bool publish() {
    fence_for_tma();
    __syncwarp();
    return this_lane() == 0;
  }

  __device__ static box_corner corner_of(const tile_job& job, int column) {
    return {static_cast<int>(job.column) + column, static_cast<int>(job.row),
            static_cast<int>(job.batch)};
  }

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
