// The f32 kernels.
// The tiles were chosen, and the costs fitted, on an H200.
#include "native/cuda/fma_math.cuh"

namespace spanwise::detail::cuda {

std::vector<gemm_kernel> f32_kernels() {
  // tile m, n, k; warps m, n; stages; blocks; unroll; producer registers; lanes m; overlaps
  return {
      fma_kernel<float, pipeline_tuning{128, 192, 32, 4, 2, 4, 1, 8, 56}>(
          {1830, 128, 125, 5010, 4880, 0.041, 0.0566, 4910}),
      fma_kernel<float, pipeline_tuning{128, 128, 32, 4, 2, 4, 1, 16}>(
          {1970, 83.6, 81.5, 4010, 3930, 0.0339, 0.0324, 3740}),
      fma_kernel<float, pipeline_tuning{64, 128, 16, 2, 2, 4, 2, 16}>(
          {1810, 53.6, 46.8, 3570, 2040, 0.0988, 0.0327, 1060}),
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
