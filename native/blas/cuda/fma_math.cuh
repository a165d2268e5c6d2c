// A warp's tile of the exact tier in f32: each lane runs the fma chains of a tile in its registers.
// `fma_tile` is what the small register tiles here share with those of large_fma_math.cuh.
#pragma once

#include "native/blas/cuda/pipelined_kernel.cuh"

namespace spanwise::detail::cuda {

/// How `Lanes` lanes share the rows, or the columns, of a warp's tile: `Count` each.
template <int Lanes, int Count>
struct lane_share {
  /// A lane's indices come in runs of this length, each one load from an outer-major tile.
  static constexpr int run_length = Count < 4 ? Count : 4;
  static constexpr int span = Lanes * run_length;

  /// In a k-major tile, neighbouring lanes take adjacent lines instead, which avoids bank
  /// conflicts.
  __device__ static int index(int lane, int i, bool k_major) {
    return k_major ? i * Lanes + lane : i / run_length * span + lane * run_length + i % run_length;
  }

  template <class Layout, int Depth, class Input>
  __device__ __forceinline__ static void load(float (&to)[Depth][Count], const Input* tile,
                                              int lane) {
    constexpr int width = Layout::k_major ? Depth : run_length;
#pragma unroll
    for (int k = 0; k < Depth; k += Layout::k_major ? width : 1) {
#pragma unroll
      for (int i = 0; i < Count; i += Layout::k_major ? 1 : width) {
        const auto run =
            load_widened<width>(tile + Layout::offset(index(lane, i, Layout::k_major), k));
#pragma unroll
        for (int v = 0; v < width; ++v)
          (Layout::k_major ? to[k + v][i] : to[k][i + v]) = run.values[v];
      }
    }
  }
};

template <class Input, pipeline_tuning Tuning, bool ReadsKMajor>
class fma_tile {
  static constexpr int lanes_m = Tuning.lanes_m, lanes_n = warp_size / lanes_m;

 public:
  using input = Input;
  static constexpr pipeline_tuning tuning = Tuning;
  static constexpr const char* method = "fma";
  static constexpr bool tensor_tier = false, reads_k_major = ReadsKMajor;
  static constexpr int rows = Tuning.tile_m / Tuning.warps_m;
  static constexpr int columns = Tuning.tile_n / Tuning.warps_n;
  static constexpr int count_m = rows / lanes_m, count_n = columns / lanes_n;
  using share_m = lane_share<lanes_m, count_m>;
  using share_n = lane_share<lanes_n, count_n>;
  /// A vector in shared memory must come from adjacent registers. Swapping its pairs therefore puts
  /// each sum in the other register bank from its factor of B, so that an fma reads both at once.
  using piece = staged_piece<float, share_m::span, share_n::span, 4, !reads_k_major>;

  static constexpr int padding(bool k_major) {
    return k_major || !reads_k_major ? vector_bytes / sizeof(Input) : 0;
  }

  float sums[count_m * count_n];

  // Shared memory serves a vector load in half the time if each lane shares its address with the
  // lane 1 or 2 away. So bit 0 of a lane's number counts rows, and bit 1 columns.
  __device__ explicit fma_tile(const gemm_task& task)
      : a_k_major_(reads_k_major && task.a.k_major), b_k_major_(reads_k_major && task.b.k_major) {
    const int lane = this_lane();
    lane_m_ = lanes_m == 1 ? 0 : lane % 2 + lane / (2 * lanes_n) * 2;
    lane_n_ = lanes_m == 1 ? lane : lane / 2 % lanes_n;
  }

  template <int Index>
  __device__ __forceinline__ void stage(piece& to) const {
    constexpr int across = columns / piece::columns;
    constexpr int first =
        Index / across * share_m::run_length * count_n + Index % across * share_n::run_length;
#pragma unroll
    for (int i = 0; i < share_m::run_length; ++i) {
#pragma unroll
      for (int j = 0; j < share_n::run_length; ++j)
        to.totals[share_m::index(lane_m_, i, a_k_major_)][share_n::index(lane_n_, j, b_k_major_)] =
            sums[first + i * count_n + (j ^ piece::swap)];
    }
  }

 protected:
  /// Goes through the tile back and forth, so that every fma reuses a factor of the one before.
  /// Taken
  /// by columns, a large tile gets almost no conflicts between register banks from ptxas.
  template <bool ByColumns>
  __device__ __forceinline__ void add_outer_product(const float (&a)[count_m],
                                                    const float (&b)[count_n]) {
    constexpr int lines = ByColumns ? count_n : count_m, length = ByColumns ? count_m : count_n;
#pragma unroll
    for (int line = 0; line < lines; ++line) {
#pragma unroll
      for (int step = 0; step < length; ++step) {
        const int position = line % 2 == 0 ? step : length - 1 - step;
        const int i = ByColumns ? position : line, j = ByColumns ? line : position;
        sums[i * count_n + j] = fmaf(a[i], b[j], sums[i * count_n + j]);
      }
    }
  }

  bool a_k_major_, b_k_major_;
  int lane_m_, lane_n_;
};

/// Reading along k holds several values of k at once, for which only small tiles have registers.
template <class Input, pipeline_tuning Tuning, class Tile = fma_tile<Input, Tuning, true>>
class fma_math : public Tile {
  static_assert(Tile::count_m <= 4 && Tile::count_n <= 4);

 public:
  using Tile::Tile;

  template <class LayoutA, class LayoutB>
  __device__ __forceinline__ void multiply(const Input* tile_a, const Input* tile_b) {
    constexpr int depth = vector_bytes / sizeof(Input), unroll = Tuning.unroll;
#pragma unroll
    for (int first = 0; first < unroll; first += depth) {
      float a[depth][Tile::count_m], b[depth][Tile::count_n];
      Tile::share_m::template load<LayoutA>(a, tile_a + LayoutA::offset(0, first), this->lane_m_);
      Tile::share_n::template load<LayoutB>(b, tile_b + LayoutB::offset(0, first), this->lane_n_);
#pragma unroll
      for (int k = 0; k < depth; ++k) this->template add_outer_product<false>(a[k], b[k]);
    }
  }
};

template <class Input, pipeline_tuning Tuning>
gemm_kernel fma_kernel(const kernel_cost& cost) {
  return pipelined_kernel<fma_math<Input, Tuning>>(cost);
}

}  // namespace spanwise::detail::cuda
