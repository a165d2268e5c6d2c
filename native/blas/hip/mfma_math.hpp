// Products on the matrix cores. Four wavefronts of 64 each keep a quarter of the tile, in
// fragments of the instruction's size. Lane layouts are from AMD's matrix instruction calculator.
#pragma once

#include "native/blas/hip/slab.hpp"

namespace spanwise::detail::hip {

template <class Input, int Tile>
struct mfma_math {
  static constexpr bool is_f64 = std::is_same_v<Input, double>;
  using input = Input;
  using sum = arithmetic_t<Input>;
  /// The same for both tiles, so that the tensor tier pads k alike in both.
  static constexpr int depth = slab_depth<Input, Input>(small_tile);
  using slab = std::conditional_t<is_f64, outer_major_slab<Input, Tile, depth>,
                                  k_major_slab<Input, Tile, depth>>;
  static constexpr bool needs_mfma = true;

  // The instruction is 16 x 16 x 4 for f64, else 32 x 32 x 8. Its lanes form rows of `side`. A
  // lane's place in its row picks its row of A and its column of B and of the sums. Its row picks
  // a run of k, and every `lane_rows`-th run of the sums' rows.
  static constexpr int lanes = 64, side = is_f64 ? 16 : 32, run = is_f64 ? 1 : 4;
  static constexpr int lane_rows = lanes / side, per_fragment = side * side / lanes;
  static constexpr int fragments = Tile / 2 / side, count = fragments * fragments * per_fragment;
  static_assert(4 * lanes == block_threads);

  registers<sum, per_fragment> sums[fragments][fragments];

  __device__ sum get(int index) const {
    return sums[index / per_fragment / fragments][index / per_fragment % fragments]
               [index % per_fragment];
  }
  __device__ static int row_of(int thread, int index) {
    const int own = index % per_fragment;
    return top(thread, index / per_fragment / fragments) +
           (own / run * lane_rows + lane_row(thread)) * run + own % run;
  }
  __device__ static int column_of(int thread, int index) {
    return left(thread, index / per_fragment % fragments) + lane_place(thread);
  }

  __device__ __forceinline__ void add_products(int thread, slab& a, slab& b) {
#pragma unroll
    for (int step = 0; step < depth; step += lane_rows * run) {
      Input of_a[fragments][run], of_b[fragments][run];
      const int k = step + lane_row(thread) * run;
#pragma unroll
      for (int i = 0; i < fragments; ++i) {
        __builtin_memcpy(
            of_a[i], __builtin_assume_aligned(&a(top(thread, i) + lane_place(thread), k), 8), 8);
        __builtin_memcpy(
            of_b[i], __builtin_assume_aligned(&b(left(thread, i) + lane_place(thread), k), 8), 8);
      }
#pragma unroll
      for (int i = 0; i < fragments; ++i) {
#pragma unroll
        for (int j = 0; j < fragments; ++j) mfma(of_a[i], of_b[j], sums[i][j]);
      }
    }
  }

 private:
  __device__ static int lane_place(int thread) { return thread % side; }
  __device__ static int lane_row(int thread) { return thread % lanes / side; }
  __device__ static int top(int thread, int i) {
    return (thread / lanes / 2 * fragments + i) * side;
  }
  __device__ static int left(int thread, int j) {
    return (thread / lanes % 2 * fragments + j) * side;
  }
};

}  // namespace spanwise::detail::hip
