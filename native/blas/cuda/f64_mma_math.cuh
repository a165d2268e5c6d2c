// A warp's tile in f64. The FP64 tensor cores compute an ascending fma chain, as the contract asks.
#pragma once

#include "native/blas/cuda/mma_sums.cuh"
#include "native/blas/cuda/pipelined_kernel.cuh"

namespace spanwise::detail::cuda {

/// Adds 16 x 16 times 16 x 8. In lane l, at k = l % 4 + 4 h, `a[h][r]` is row l / 4 + 8 r and
/// `b[h]` is column l / 4. The deepest shape touches the sums least often, which saves power.
__device__ __forceinline__ void mma_f64(double* d, const double (&a)[4][2], const double (&b)[4]) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k16.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, "
      "{%4, %5, %6, %7, %8, %9, %10, %11}, {%12, %13, %14, %15}, {%0, %1, %2, %3};"
      : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
      : "d"(a[0][0]), "d"(a[0][1]), "d"(a[1][0]), "d"(a[1][1]), "d"(a[2][0]), "d"(a[2][1]),
        "d"(a[3][0]), "d"(a[3][1]), "d"(b[0]), "d"(b[1]), "d"(b[2]), "d"(b[3]));
#else
#pragma unroll
  for (int h = 0; h < 4; ++h) {
#pragma unroll
    for (std::size_t r = 0; r < 2; ++r)
      asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
          : "+d"(d[2 * r]), "+d"(d[2 * r + 1])
          : "d"(a[h][r]), "d"(b[h]));
  }
#endif
}

template <pipeline_tuning Tuning>
struct f64_mma_math
    : mma_sums<double, Tuning.tile_m / Tuning.warps_m, Tuning.tile_n / Tuning.warps_n> {
  using input = double;
  static constexpr pipeline_tuning tuning = Tuning;
  static constexpr const char* method = "mma";
  static constexpr bool tensor_tier = false;
  static constexpr bool reads_k_major = true;

  /// Half a warp reads four elements from each of four lines.
  static constexpr int padding(bool) { return 4; }

  __device__ explicit f64_mma_math(const gemm_task&) {}

  template <class LayoutA, class LayoutB>
  __device__ __forceinline__ void multiply(const double* tile_a, const double* tile_b) {
    constexpr int fragments_m = f64_mma_math::fragments_m, fragments_n = f64_mma_math::fragments_n;
    constexpr int unroll = Tuning.unroll;
    const int lane = this_lane();
    tile_a += LayoutA::offset(lane / 4, lane % 4);
    tile_b += LayoutB::offset(lane / 4, lane % 4);
#pragma unroll
    for (int k = 0; k < unroll; k += 16) {
      double b[fragments_n][4];
#pragma unroll
      for (int j = 0; j < fragments_n; ++j) {
#pragma unroll
        for (int h = 0; h < 4; ++h) b[j][h] = tile_b[LayoutB::offset(8 * j, k + 4 * h)];
      }
#pragma unroll
      for (int i = 0; i < fragments_m; ++i) {
        double a[4][2];
#pragma unroll
        for (int h = 0; h < 4; ++h) {
          a[h][0] = tile_a[LayoutA::offset(16 * i, k + 4 * h)];
          a[h][1] = tile_a[LayoutA::offset(16 * i + 8, k + 4 * h)];
        }
#pragma unroll
        for (int j = 0; j < fragments_n; ++j) mma_f64(this->fragment(i, j), a, b[j]);
      }
    }
  }
};

template <pipeline_tuning Tuning>
gemm_kernel f64_mma_kernel(const kernel_cost& cost) {
  return pipelined_kernel<f64_mma_math<Tuning>>(cost);
}

}  // namespace spanwise::detail::cuda
