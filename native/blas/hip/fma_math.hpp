// The exact tier on the vector units. Threads form a square, and each keeps a square of sums.
#pragma once

#include "native/blas/hip/slab.hpp"

namespace spanwise::detail::hip {

template <class Input, int Tile>
struct fma_math {
  using input = Input;
  using sum = arithmetic_t<Input>;
  using slab = outer_major_slab<sum, Tile, slab_depth<Input, sum>(Tile)>;
  static constexpr bool needs_mfma = false;
  static constexpr int side = 16, per_thread = Tile / side, count = per_thread * per_thread;
  static_assert(side * side == block_threads);

  using pair = registers<sum, 2>;

  pair sums[per_thread][per_thread / 2];

  __device__ sum get(int index) const {
    return sums[index / per_thread][index % per_thread / 2][index % 2];
  }
  __device__ static int row_of(int thread, int index) {
    return outer(thread / side, index / per_thread);
  }
  __device__ static int column_of(int thread, int index) {
    return outer(thread % side, index % per_thread);
  }

  __device__ __forceinline__ void add_products(int thread, slab& a, slab& b) {
#pragma unroll 2
    for (int k = 0; k < slab::depth; ++k) {
      sum of_a[per_thread], of_b[per_thread];
#pragma unroll
      for (int i = 0; i < per_thread; ++i) {
        of_a[i] = a(row_of(thread, i * per_thread), k);
        of_b[i] = b(column_of(thread, i), k);
      }
#pragma unroll
      for (int i = 0; i < per_thread; ++i) {
#pragma unroll
        for (int j = 0; j < per_thread; j += 2)
          fma_pair(of_a[i], pair{of_b[j], of_b[j + 1]}, sums[i][j / 2]);
      }
    }
  }

 private:
  /// A thread's rows or columns are runs of one vector, so that neighbours read adjacent shared
  /// memory.
  __device__ static int outer(int place, int i) {
    constexpr int run = vector_bytes / sizeof(sum);
    return (i / run * side + place) * run + i % run;
  }
};

}  // namespace spanwise::detail::hip
