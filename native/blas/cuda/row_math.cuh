// A warp's tile of the exact tier for 16-bit inputs and very few rows: one row, and one fma chain
// in each lane. The latency of that chain bounds the time, so the inner loop does little else.
#pragma once

#include "native/blas/cuda/pipelined_kernel.cuh"

namespace spanwise::detail::cuda {

template <class Input, pipeline_tuning Tuning>
class row_math {
  using quad = vector<float, 4>;

 public:
  using input = Input;
  static constexpr pipeline_tuning tuning = Tuning;
  static constexpr const char* method = "fma";
  static constexpr bool tensor_tier = false;
  static constexpr bool reads_k_major = true, prepares_stages = true;
  static constexpr int rows = 1, columns = warp_size;
  static_assert(Tuning.tile_m == Tuning.warps_m && Tuning.tile_n == columns);
  /// Until the sums are done, it holds a stage's values of A, widened.
  using piece = staged_piece<float, rows, columns, Tuning.tile_k - columns>;

  static constexpr int padding(bool k_major) { return k_major ? 8 : 0; }

  float sums[1];

  __device__ explicit row_math(const gemm_task& task)
      : column_(task.b.k_major ? this_lane() : this_lane() % 4 * 8 + this_lane() / 4) {}

  /// All lanes need the same values of A, so each widens a share, and passes it to the others.
  template <class LayoutA>
  __device__ __forceinline__ void start_stage(const Input* tile_a, piece& spare) {
    // Sound: the piece is this warp's, is aligned, and is padded to a stage's depth in floats. A
    // warp barrier lies between its uses as vectors and as floats.
    quad* const widened = reinterpret_cast<quad*>(spare.totals[0]);
    constexpr int share = Tuning.tile_k / (4 * warp_size);
    quad own[share];
#pragma unroll
    for (int j = 0; j < share; ++j) {
      const int k = 4 * (j * warp_size + this_lane());
      if constexpr (LayoutA::k_major) {
        own[j] = load_widened<4>(tile_a + k);
      } else {
#pragma unroll
        for (int i = 0; i < 4; ++i) own[j].values[i] = widen(tile_a[LayoutA::offset(0, k + i)]);
      }
    }
    __syncwarp();
#pragma unroll
    for (int j = 0; j < share; ++j) widened[j * warp_size + this_lane()] = own[j];
    __syncwarp();
    next_a_ = widened;
  }

  template <class LayoutA, class LayoutB>
  __device__ __forceinline__ void multiply(const Input*, const Input* tile_b) {
#pragma unroll
    for (int first = 0; first < +Tuning.unroll; first += 8, next_a_ += 2) {
      const quad a[] = {next_a_[0], next_a_[1]};
      const auto b = widen_pairs<Input>(load_b<LayoutB>(tile_b + LayoutB::offset(0, first)));
#pragma unroll
      for (int k = 0; k < 8; ++k) sums[0] = fmaf(a[k / 4].values[k % 4], b.values[k], sums[0]);
    }
  }

  template <int Index>
  __device__ void stage(piece& to) const {
    __syncwarp();  // Other lanes may still be reading A from it.
    to.totals[0][column_] = sums[0];
  }

 private:
  /// Eight consecutive values of k, two to a word.
  using run = vector<unsigned, 4>;

  template <class Layout>
  __device__ __forceinline__ static run load_b(const Input* from) {
    const int lane = this_lane();
    if constexpr (Layout::k_major) {
      // Sound: a stage's lines are aligned vectors, and callers step by whole runs.
      return *reinterpret_cast<const run*>(from + Layout::offset(lane, 0));
    } else {
      // Each matrix is two values of k by 32 columns, of which lane l gets column 8 (l % 4) + l
      // / 4.
      run pairs;
      load_transposed_matrices(
          pairs.values,
          address_of(from + Layout::offset(lane % 8 / 2 * 8, lane / 8 * 2 + lane % 2)));
      return pairs;
    }
  }

  int column_;
  const quad* next_a_ = nullptr;
};

template <class Input, pipeline_tuning Tuning>
gemm_kernel row_kernel(const kernel_cost& cost) {
  return pipelined_kernel<row_math<Input, Tuning>>(cost);
}

}  // namespace spanwise::detail::cuda
