// The f64 kernels.
#include "native/cuda/f64_mma_math.cuh"

namespace spanwise::detail::cuda {

std::vector<gemm_kernel> f64_kernels() {
  // tile m, n, k; warps m, n; stages; blocks; unroll; producer registers; lanes m
  return {
      f64_mma_kernel<pipeline_tuning{128, 128, 16, 2, 4, 5, 1, 16, 56}>(
          {3000, 73.6, 66.9, 2348, 1738, 0.02, 1044}),
      f64_mma_kernel<pipeline_tuning{128, 64, 16, 4, 2, 3, 1, 16}>(
          {3000, 41, 37.2, 1324, 919, 0.02, 532}),
      f64_mma_kernel<pipeline_tuning{64, 64, 16, 2, 2, 4, 2, 16}>(
          {3000, 21, 19.1, 812, 509, 0.02, 276}),
      f64_mma_kernel<pipeline_tuning{32, 32, 32, 2, 2, 3, 3, 32}>(
          {3000, 7.51, 6.83, 428, 202, 0.02, 84}),
      f64_mma_kernel<pipeline_tuning{16, 32, 64, 1, 4, 3, 2, 32}>(
          {3000, 5.63, 5.12, 364, 151, 0.02, 52}),
  };
}

}  // namespace spanwise::detail::cuda
