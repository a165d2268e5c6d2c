// A warp's tile of the tensor tier: an ascending chain of mma.sync, 16 values of k at a time.
#pragma once

#include "native/blas/cuda/mma_sums.cuh"
#include "native/blas/cuda/pipelined_kernel.cuh"

namespace spanwise::detail::cuda {

/// Loads four 8 x 8 matrices of a tile. Lane l gives the corner of matrix l / 8.
template <class Layout, class Input>
__device__ __forceinline__ void load_fragments(unsigned (&to)[4], const Input* tile, int outer,
                                               int k) {
  const int line = this_lane() % 8;
  if constexpr (Layout::k_major) {
    load_matrices(to, address_of(tile + Layout::offset(outer + line, k)));
  } else {
    load_transposed_matrices(to, address_of(tile + Layout::offset(outer, k + line)));
  }
}

template <class Input>
__device__ __forceinline__ void mma_16_bit(float* d, const unsigned (&a)[4], const unsigned* b) {
#define SPANWISE_MMA(type)                                                   \
  asm("mma.sync.aligned.m16n8k16.row.col.f32." type "." type                 \
      ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])                       \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))
  if constexpr (std::is_same_v<Input, bf16_bits>) {
    SPANWISE_MMA("bf16");
  } else {
    SPANWISE_MMA("f16");
  }
#undef SPANWISE_MMA
}

template <class Input, pipeline_tuning Tuning>
struct mma_math : mma_sums<float, Tuning.tile_m / Tuning.warps_m, Tuning.tile_n / Tuning.warps_n> {
  using input = Input;
  static constexpr pipeline_tuning tuning = Tuning;
  static constexpr const char* method = "mma";
  static constexpr bool tensor_tier = true;
  static constexpr bool reads_k_major = true;

  /// The eight lines of a matrix must fall in different banks.
  static constexpr int padding(bool) { return 8; }

  __device__ explicit mma_math(const gemm_task&) {}

  template <class LayoutA, class LayoutB>
  __device__ __forceinline__ void multiply(const Input* tile_a, const Input* tile_b) {
    constexpr int fragments_m = mma_math::fragments_m, fragments_n = mma_math::fragments_n;
    constexpr int unroll = Tuning.unroll;
    const int matrix = this_lane() / 8;
#pragma unroll
    for (int k = 0; k < unroll; k += 32) {
      unsigned b[fragments_n][4];
#pragma unroll
      for (int j = 0; j < fragments_n; ++j)
        load_fragments<LayoutB>(b[j], tile_b, 8 * j, k + 8 * matrix);
#pragma unroll
      for (int half = 0; half < 2; ++half) {
#pragma unroll
        for (int i = 0; i < fragments_m; ++i) {
          unsigned a[4];
          load_fragments<LayoutA>(a, tile_a, 16 * i + matrix % 2 * 8,
                                  k + 16 * half + matrix / 2 * 8);
#pragma unroll
          for (int j = 0; j < fragments_n; ++j)
            mma_16_bit<Input>(this->fragment(i, j), a, b[j] + 2 * half);
        }
      }
    }
  }
};

template <class Input, pipeline_tuning Tuning>
gemm_kernel mma_kernel(const kernel_cost& cost) {
  return pipelined_kernel<mma_math<Input, Tuning>>(cost);
}

}  // namespace spanwise::detail::cuda
