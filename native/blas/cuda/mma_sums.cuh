// A warp's sums as the matrix instructions lay them out, in fragments of 16 rows by 8 columns.
// Lane l has rows l / 4 and l / 4 + 8 of each, and in both the columns 2 (l % 4) and the next.
#pragma once

#include <numeric>

#include "native/blas/cuda/epilogue.cuh"

namespace spanwise::detail::cuda {

template <class Sum, int Rows, int Columns>
struct mma_sums {
  static constexpr int rows = Rows, columns = Columns;
  static constexpr int fragments_m = Rows / 16, fragments_n = Columns / 8;
  /// Small for the largest f64 tiles, whose stages leave little shared memory.
  using piece = std::conditional_t<sizeof(Sum) * Rows * Columns >= 16384 && sizeof(Sum) == 8,
                                   staged_piece<Sum, 8, 16, 2>,
                                   staged_piece<Sum, 8, std::gcd(Columns, 64), 8>>;

  Sum sums[fragments_m * fragments_n * 4];

  __device__ Sum* fragment(int i, int j) { return sums + (i * fragments_n + j) * 4; }

  template <int Index>
  __device__ __forceinline__ void stage(piece& to) const {
    constexpr int across = Columns / piece::columns, fragments = piece::columns / 8;
    const int lane = this_lane();
    constexpr int eighth = Index / across;
    constexpr int first =
        (eighth / 2 * fragments_n + Index % across * fragments) * 4 + eighth % 2 * 2;
#pragma unroll
    for (int j = 0; j < fragments; ++j)
      // Sound: a piece's rows are aligned vectors, and the column is even.
      *reinterpret_cast<vector<Sum, 2>*>(&to.totals[lane / 4][j * 8 + lane % 4 * 2]) = {
          sums[first + 4 * j], sums[first + 4 * j + 1]};
  }
};

}  // namespace spanwise::detail::cuda
