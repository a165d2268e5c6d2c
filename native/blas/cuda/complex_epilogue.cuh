// Ends a complex product in the real kernel that computes its parts, so that their sums need not
// pass through memory.
#pragma once

#include <spanwise/detail/contract/blas_order.hpp>

#include "native/blas/cuda/conversions.cuh"
#include "native/gpu/tile_schedule.cuh"

namespace spanwise::detail::cuda {

template <class Tile>
concept may_join_parts =
    std::is_same_v<typename Tile::input, typename Tile::piece::sum> && Tile::piece::rows % 2 == 0;

/// The element of C that the sum at (row, column) of the job's tile belongs to.
template <class Real>
__device__ __forceinline__ complex_number<Real>* element_for(const output& c, const tile_job& job,
                                                             int row, int column) {
  return static_cast<complex_number<Real>*>(c.data) + job.batch * c.batch_stride +
         (job.row + row) / 2 * c.row_stride + (job.column + column) / 2 * c.column_stride;
}

/// Joins the first `rows` by `columns` sums of a piece, which lies at (top, left) in the job's
/// tile.
template <class Piece>
__device__ __forceinline__ void join_piece(const output& c, const tile_job& job, const Piece& piece,
                                           int top, int left, int rows, int columns) {
  using real = typename Piece::sum;
  using number = complex_number<real>;
  const ending<number> finish{{static_cast<real>(c.alpha), static_cast<real>(c.alpha_imaginary)},
                              {static_cast<real>(c.beta), static_cast<real>(c.beta_imaginary)}};
#pragma unroll 1
  for (unsigned own = 2 * this_lane(); own < Piece::rows / 2 * Piece::columns;
       own += 2 * warp_size) {
    const int i = static_cast<int>(own / Piece::columns * 2),
              j = static_cast<int>(own % Piece::columns);
    if (i >= rows || j >= columns) continue;
    const auto sum = [&](int of_a, int of_b) {
      return final_total(piece.totals[i + of_a][j + (of_b ^ Piece::swap)]);
    };
    number* const to = element_for<real>(c, job, top + i, left + j);
    finish.store(*to, total_of<number>({{sum(0, 0), sum(1, 1), sum(1, 0), sum(0, 1)}},
                                       c.conjugates_a, c.conjugates_b));
  }
}

/// Each piece would otherwise wait in turn for the memory to give its old values.
template <class Real>
__device__ __forceinline__ void prefetch_joined(const output& c, const tile_job& job, int rows,
                                                int columns) {
  if (c.beta == 0 && c.beta_imaginary == 0) return;
  constexpr int step = 64 / sizeof(Real);  // Sums for 64 bytes of C.
#pragma unroll 1
  for (int i = 2 * this_lane(); i < rows; i += 2 * warp_size)
#pragma unroll 1
    for (int j = 0; j < columns; j += step)
      asm volatile("prefetch.global.L2 [%0];" ::"l"(element_for<Real>(c, job, i, j)));
}

}  // namespace spanwise::detail::cuda
