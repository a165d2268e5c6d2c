// The epilogue for an aligned C of the sums' own type. It stores straight from the fragments of
// mma_sums, not through shared memory, and has many loads of the old C in flight at once.
#pragma once

#include "native/blas/cuda/epilogue.cuh"

namespace spanwise::detail::cuda {

/// Whether a warp's sums lie in fragments, at least a run of four lanes' vectors wide.
template <class Tile>
concept has_fragments =
    Tile::fragments_n * 8 * sizeof(typename Tile::piece::sum) >= 4 * vector_bytes;

/// In a larger tile, a test for each vector would leave too few registers.
template <class Tile>
concept clips_fragments =
    sizeof(typename Tile::piece::sum) == 8 && Tile::rows * Tile::columns <= 512;

/// Each vector must lie inside C or outside it, and unless the tile clips, inside.
template <class Tile>
__device__ bool can_write_fragments(const gemm_task& task, const tile_job& job) {
  const bool is_inside =
      job.row + Tile::rows <= task.a.extent && job.column + Tile::columns <= task.b.extent;
  return task.c.type == element_type_of<typename Tile::piece::sum> && task.c.aligned &&
         task.c.bias == nullptr && (is_inside || (clips_fragments<Tile> && task.b.extent % 2 == 0));
}

/// A lane holds part of every eighth row. This is its vector of the `j`-th 64 bytes of the `row`-th
/// of those.
template <class Tile>
__device__ __forceinline__ auto run_of(Tile& tile, int row, int j) {
  if constexpr (sizeof(tile.sums[0]) == sizeof(double)) {
    const double* const pair = tile.fragment(row / 2, j) + row % 2 * 2;
    return vector<double, 2>{pair[0], pair[1]};
  } else {
    // Neighbours trade pairs: the even lane gets four values of the left fragment, the odd one four
    // of the right.
    const float* const left = tile.fragment(row / 2, 2 * j) + row % 2 * 2;
    const float* const right = left + 4;
    const bool odd = this_lane() % 2 == 1;
    vector<float, 4> run;
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      const float traded = __shfl_xor_sync(~0U, odd ? left[i] : right[i], 1);
      run.values[i] = odd ? traded : left[i];
      run.values[i + 2] = odd ? right[i] : traded;
    }
    return run;
  }
}

/// Writes a warp's tile, whose corner is the job's. A lane loads up to `InFlight` vectors at once.
template <int InFlight, class Tile>
__device__ __forceinline__ void write_fragments(const gemm_task& task, const tile_job& job,
                                                Tile& tile) {
  using sum = typename Tile::piece::sum;
  constexpr int width = vector_bytes / sizeof(sum), span = 4 * width;
  using run = vector<sum, width>;
  constexpr int across = Tile::columns / span, count = Tile::rows / 8 * across;
  const output& c = task.c;
  const int lane = this_lane();
  const std::int64_t row = job.row + lane / 4;
  const std::int64_t column =
      job.column + (width == 2 ? lane % 4 * 2 : lane % 2 * 8 + lane % 4 / 2 * 4);
  sum* const corner = static_cast<sum*>(c.data) + job.batch * c.batch_stride +
                      job.split * c.split_stride + row * c.row_stride + column;
  const auto place = [&](int i) {
    // Sound: only whole vectors are used, of a C whose rows are aligned vectors.
    return reinterpret_cast<run*>(corner + c.row_stride * 8 * (i / across)) + i % across * 4;
  };
  const auto is_inside = [&](int i) {
    const int down = 8 * (i / across), along = i % across * span;
    return !clips_fragments<Tile> || (down < task.a.extent - row && along < task.b.extent - column);
  };
  const sum alpha = c.alpha, beta = c.beta;
  const auto scaled = [&](int i) {
    run result = run_of(tile, i / across, i % across);
#pragma unroll
    for (sum& value : result.values) value = alpha * final_total(value);
    return result;
  };
  if (beta == 0) {
#pragma unroll
    for (int i = 0; i < count; ++i)
      if (is_inside(i)) *place(i) = scaled(i);
    return;
  }
  run old[count]{};
#pragma unroll
  for (int i = 0; i < std::min(InFlight, count); ++i)
    if (is_inside(i)) old[i] = *place(i);
#pragma unroll
  for (int i = 0; i < count; ++i) {
    run result = scaled(i);
#pragma unroll
    for (int v = 0; v < width; ++v)
      result.values[v] = fma(beta, old[i].values[v], result.values[v]);
    if (is_inside(i)) *place(i) = result;
    if (i + InFlight < count && is_inside(i + InFlight)) old[i + InFlight] = *place(i + InFlight);
  }
}

}  // namespace spanwise::detail::cuda
