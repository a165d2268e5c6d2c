// The f32 kernels.
// The tiles were chosen, and the costs fitted, on an H200.
#include "native/blas/cuda/large_fma_math.cuh"

namespace spanwise::detail::cuda {

std::vector<gemm_kernel> f32_kernels() {
  // tile m, n, k; warps m, n; stages; blocks; unroll; producer registers; lanes m; overlaps
  return {
      large_fma_kernel<pipeline_tuning{128, 192, 64, 4, 2, 2, 1, 8, 56}>(
          {3040, 129, 117, 2480, 3390, 0.0654, 0.0591, 5030}),
      large_fma_kernel<pipeline_tuning{128, 128, 64, 4, 2, 3, 1, 16, 56}>(
          {1830, 84.3, 77.7, 2160, 2470, 0.161, 0.059, 3860}),
      large_fma_kernel<pipeline_tuning{128, 128, 32, 4, 2, 4, 1, 16}>(
          {350, 87.8, 81, 2470, 2330, 0.202, 0.0263, 3640}),
      large_fma_kernel<pipeline_tuning{64, 128, 32, 2, 2, 3, 2, 8, 40}>(
          {1590, 52.4, 40.9, 3650, 860, 0.225, 0.0759, 1410}),
      large_fma_kernel<pipeline_tuning{64, 128, 16, 2, 2, 4, 2, 16}>(
          {1170, 62.7, 43.9, 1990, 1700, 0.476, 0.0156, 1060}),
      fma_kernel<float, pipeline_tuning{32, 64, 32, 2, 2, 4, 3, 16}>(
          {2700, 17.3, 13.9, 428, 463, 0.125, 0.0411, 389}),
      fma_kernel<float, pipeline_tuning{32, 32, 32, 2, 1, 3, 4, 32}>(
          {2650, 14.4, 8.09, 475, 285, 0.0714, 0.0333, 165}),
      fma_kernel<float, pipeline_tuning{16, 32, 128, 2, 2, 6, 1, 128}>(
          {746, 5.43, 5.31, 903, 1120, 0.0404, 0.0462, 0.145}),
      fma_kernel<float, pipeline_tuning{4, 32, 128, 4, 1, 5, 2, 128, 0, 1}>(
          {2140, 4.02, 4.4, 442, 296, 0.0551, 0.0678, 80.3}),
  };
}

}  // namespace spanwise::detail::cuda
