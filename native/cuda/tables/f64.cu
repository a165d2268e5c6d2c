// The f64 kernels.
// Unmeasured: the tiles and costs are estimates from an H100's peak rates.
#include "native/cuda/f64_mma_math.cuh"

namespace spanwise::detail::cuda {

std::vector<gemm_kernel> f64_kernels() {
  // tile m, n, k; warps m, n; stages; blocks; unroll; producer registers; lanes m
  return {
      f64_mma_kernel<pipeline_tuning{128, 128, 16, 2, 4, 5, 1, 16, 56}>(
          {3000, 67, 67, 2500, 2500, 0.005, 1000}),
      f64_mma_kernel<pipeline_tuning{128, 64, 16, 4, 2, 3, 1, 16}>(
          {3000, 37, 37, 1400, 1400, 0.01, 500}),
      f64_mma_kernel<pipeline_tuning{64, 64, 16, 2, 2, 4, 2, 16}>(
          {3000, 23, 21, 1200, 600, 0.01, 300}),
      f64_mma_kernel<pipeline_tuning{32, 32, 32, 2, 2, 3, 3, 32}>(
          {3000, 8.5, 10, 500, 200, 0.015, 80}),
      f64_mma_kernel<pipeline_tuning{16, 32, 64, 1, 4, 3, 2, 32}>(
          {3000, 6.5, 8, 400, 150, 0.015, 50}),
  };
}

}  // namespace spanwise::detail::cuda
