// Turns a warp's sums into elements of C. They pass through shared memory a piece at a time, so
// that one short loop serves every kernel and stores whole runs of a row.
#pragma once

#include <algorithm>
#include <bit>

#include "native/blas/cuda/complex_epilogue.cuh"

namespace spanwise::detail::cuda {

/// Part of a warp's tile, staged in shared memory.
template <class Sum, int Rows, int Columns, int Padding, bool SwapsPairs = false>
struct alignas(vector_bytes) staged_piece {
  static_assert(std::has_single_bit(unsigned{Columns}), "lanes must share a row evenly");
  using sum = Sum;
  static constexpr int rows = Rows, columns = Columns;
  static constexpr int swap = SwapsPairs ? 1 : 0;  ///< Column j lies at j ^ swap.
  Sum totals[Rows][Columns + Padding];
};

/// Applies alpha, beta and the bias to `Count` runs of `Width` adjacent elements, and stores them.
/// The first run starts at `to`, which is (row, column), and each further one `RowStep` rows lower,
/// as far as the `rows` that are left. All loads come before any store, so that they overlap.
template <int RowStep, class Out, class Sum, int Count, int Width>
__device__ __forceinline__ void finish(const output& c, Out* to, std::int64_t row,
                                       std::int64_t column, int rows,
                                       vector<Sum, Width> (&totals)[Count]) {
  using run = vector<Out, Width>;
  const std::int64_t step = RowStep * c.row_stride;
  const auto for_each_element = [&](auto update) {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
#pragma unroll
      for (int j = 0; j < Width; ++j) totals[i].values[j] = update(totals[i].values[j], i, j);
    }
  };
  const Sum alpha = c.alpha, beta = c.beta;
  for_each_element([&](Sum t, int, int) { return alpha * t; });
  if (beta != 0) {
    run old[Count]{};
#pragma unroll
    for (int i = 0; i < Count; ++i)
      // Sound: a run is wider than one element only where C's rows are whole, aligned vectors.
      if (i * RowStep < rows) old[i] = *reinterpret_cast<const run*>(to + i * step);
    for_each_element([&](Sum t, int i, int j) { return fma(beta, widen(old[i].values[j]), t); });
  }
  if (const Sum* bias = static_cast<const Sum*>(c.bias); bias && c.bias_per_row) {
    for_each_element([&](Sum t, int i, int) {
      return i * RowStep < rows ? t + bias[row + std::int64_t{i} * RowStep] : t;
    });
  } else if (bias) {
    for_each_element([&](Sum t, int, int j) { return t + bias[column + j]; });
  }
#pragma unroll
  for (int i = 0; i < Count; ++i, to += step) {
    run rounded;
#pragma unroll
    for (int j = 0; j < Width; ++j) rounded.values[j] = narrow<Out>(totals[i].values[j]);
    // Sound: these are the runs that a load of C would read.
    if (i * RowStep < rows) *reinterpret_cast<run*>(to) = rounded;
  }
}

/// Writes the first `rows` by `columns` of a piece whose corner is at `offset` and (row, column).
template <class Out, int Width, class Piece>
__device__ __forceinline__ void write_piece(const output& c, const Piece& piece,
                                            std::int64_t offset, std::int64_t row,
                                            std::int64_t column, int rows, int columns) {
  using run = vector<typename Piece::sum, Width>;
  constexpr int lanes_per_row = std::min(Piece::columns / Width, +warp_size);
  constexpr int row_step = warp_size / lanes_per_row;
  constexpr int count = std::clamp(Piece::rows / row_step, 1, 8);
  const int lane = this_lane();
#pragma unroll 1
  for (int j = lane % lanes_per_row * Width; j < columns; j += lanes_per_row * Width) {
#pragma unroll 1
    for (int i = lane / lanes_per_row; i < rows; i += count * row_step) {
      run totals[count];
#pragma unroll
      for (int r = 0; r < count; ++r) {
        // Sound: a piece's rows are aligned vectors, j is a multiple of `Width`, and a warp barrier
        // lies between this load and the stores, which have another type.
        const run staged = *reinterpret_cast<const run*>(
            &piece.totals[i + r * row_step][Width == 1 ? j ^ Piece::swap : j]);
#pragma unroll
        for (int v = 0; v < Width; ++v)
          totals[r].values[v] = final_total(staged.values[(v ^ Piece::swap) % Width]);
      }
      Out* const to = static_cast<Out*>(c.data) + offset + i * c.row_stride + j * c.column_stride;
      finish<row_step>(c, to, row + i, column + j, rows - i, totals);
    }
  }
}

/// Registers can be indexed only by constants, so this searches for the constant equal to `index`.
template <int First, int End, class Tile>
__device__ __forceinline__ void stage_piece(const Tile& tile, int index, typename Tile::piece& to) {
  if constexpr (constexpr int middle = (First + End) / 2; middle == First) {
    tile.template stage<First>(to);
  } else if (index < middle) {
    stage_piece<First, middle>(tile, index, to);
  } else {
    stage_piece<middle, End>(tile, index, to);
  }
}

/// Writes a warp's tile, whose corner is the job's. Its pieces are numbered row by row.
template <class Tile>
__device__ __forceinline__ void write_warp_tile(const gemm_task& task, const tile_job& job,
                                                const Tile& tile, typename Tile::piece& piece) {
  using piece_type = typename Tile::piece;
  using sum = typename piece_type::sum;
  constexpr int width = vector_bytes / sizeof(sum);
  constexpr int across = Tile::columns / piece_type::columns;
  constexpr int pieces = Tile::rows / piece_type::rows * across;
  const output& c = task.c;
  const int tile_rows = std::clamp<std::int64_t>(task.a.extent - job.row, 0, +Tile::rows);
  const int tile_columns = std::clamp<std::int64_t>(task.b.extent - job.column, 0, +Tile::columns);
  const std::int64_t corner = job.batch * c.batch_stride + job.split * c.split_stride +
                              job.row * c.row_stride + job.column * c.column_stride;
  if constexpr (may_join_parts<Tile>)
    if (c.joins_parts) prefetch_joined<sum>(c, job, tile_rows, tile_columns);
#pragma unroll 1
  for (int index = 0; index < pieces; ++index) {
    const int i = index / across * piece_type::rows, j = index % across * piece_type::columns;
    const int rows = std::min(tile_rows - i, +piece_type::rows);
    const int columns = std::min(tile_columns - j, +piece_type::columns);
    if (rows <= 0 || columns <= 0) continue;
    stage_piece<0, pieces>(tile, index, piece);
    __syncwarp();
    if constexpr (may_join_parts<Tile>) {
      if (c.joins_parts) {
        join_piece(c, job, piece, i, j, rows, columns);
        __syncwarp();
        continue;
      }
    }
    const std::int64_t offset = corner + i * c.row_stride + j * c.column_stride;
    with_output_type<sum>(c.type, [&]<class Out>(Out) {
      if (c.aligned && columns % width == 0) {
        write_piece<Out, width>(c, piece, offset, job.row + i, job.column + j, rows, columns);
      } else {
        write_piece<Out, 1>(c, piece, offset, job.row + i, job.column + j, rows, columns);
      }
    });
    __syncwarp();
  }
}

}  // namespace spanwise::detail::cuda
