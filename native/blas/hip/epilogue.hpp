// Applies alpha, beta and the bias to each element's total, and stores it in C.
#pragma once

#include <cmath>

#include "native/blas/hip/wavefront.hpp"
#include "native/gpu/tile_schedule.cuh"

namespace spanwise::detail::hip {

struct element_place {
  std::int64_t batch, split, row, column;
};

template <class Out, class Sum>
__device__ __forceinline__ void finish_as(const output& c, const element_place& at, Sum total) {
  Out& element = static_cast<Out*>(c.data)[at.batch * c.batch_stride + at.split * c.split_stride +
                                           at.row * c.row_stride + at.column * c.column_stride];
  Sum t = static_cast<Sum>(c.alpha) * final_total(total);
  if (c.beta != 0) t = std::fma(static_cast<Sum>(c.beta), static_cast<Sum>(element), t);
  if (c.bias != nullptr) t += static_cast<const Sum*>(c.bias)[c.bias_per_row ? at.row : at.column];
  element = static_cast<Out>(t);
}

/// C has the type of the inputs or of the sums.
template <class Input, class Sum>
__device__ __forceinline__ void finish(const output& c, const element_place& at, Sum total) {
  if (gemm_elements::bytes_of(c.type) == sizeof(Sum)) return finish_as<Sum>(c, at, total);
  if constexpr (sizeof(Input) < sizeof(Sum)) finish_as<Input>(c, at, total);
}

/// Whole rows of a tile, which pass through shared memory so that adjacent lanes store adjacent
/// elements.
template <class Sum, int Tile>
struct tile_band {
  static constexpr int rows = std::min<int>(Tile, (16 << 10) / (Tile * sizeof(Sum)));
  alignas(vector_bytes) Sum sums[rows][Tile];
};

/// Calls `visit(row, column, sum)` for the first `rows` by `columns` of the tile. An element meets
/// the same thread in every call.
template <class Math, class Sum, int Tile, class Visit>
__device__ __forceinline__ void for_each_sum(const Math& math, int rows, int columns,
                                             tile_band<Sum, Tile>& band, Visit visit) {
  constexpr int band_rows = tile_band<Sum, Tile>::rows;
#pragma unroll 1
  for (int top = 0; top < rows; top += band_rows) {
    const int thread = thread_number(), column = thread % Tile;
    block_barrier();
#pragma unroll
    for (int i = 0; i < Math::count; ++i)
      if (Math::row_of(thread, i) / band_rows == top / band_rows)
        band.sums[Math::row_of(thread, i) % band_rows][Math::column_of(thread, i)] = math.get(i);
    block_barrier();
    if (column >= columns) continue;
#pragma unroll 1
    for (int row = thread / Tile; row < std::min(+band_rows, rows - top);
         row += block_threads / Tile)
      visit(top + row, column, band.sums[row][column]);
  }
}

}  // namespace spanwise::detail::hip
