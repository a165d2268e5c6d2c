// The f32 kernels.
// Unmeasured: the tiles and costs are estimates from an H100's peak rates.
#include "native/cuda/fma_math.cuh"

namespace spanwise::detail::cuda {

std::vector<gemm_kernel> f32_kernels() {
  // tile m, n, k; warps m, n; stages; blocks; unroll; producer registers; lanes m
  return {
      fma_kernel<float, pipeline_tuning{128, 256, 32, 4, 2, 4, 1, 8, 56}>(
          {3000, 160, 160, 4000, 4000, 0.025, 2000}),
      fma_kernel<float, pipeline_tuning{128, 128, 16, 4, 2, 4, 1, 16}>(
          {3000, 86, 86, 2000, 2000, 0.025, 1000}),
      fma_kernel<float, pipeline_tuning{64, 128, 16, 2, 2, 4, 2, 16}>(
          {3000, 50, 45, 1500, 800, 0.025, 500}),
      fma_kernel<float, pipeline_tuning{32, 64, 32, 2, 2, 4, 3, 16}>(
          {3000, 16, 13.5, 600, 300, 0.025, 150}),
      fma_kernel<float, pipeline_tuning{16, 32, 64, 2, 2, 5, 3, 32}>(
          {3000, 6, 5.5, 400, 150, 0.025, 50}),
      fma_kernel<float, pipeline_tuning{4, 32, 128, 1, 4, 5, 2, 64}>(
          {3000, 4, 3.5, 300, 100, 0.025, 30}),
  };
}

}  // namespace spanwise::detail::cuda
