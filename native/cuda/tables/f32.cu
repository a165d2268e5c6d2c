// The f32 kernels.
#include "native/cuda/fma_math.cuh"

namespace spanwise::detail::cuda {

std::vector<gemm_kernel> f32_kernels() {
  // tile m, n, k; warps m, n; stages; blocks; unroll; producer registers; lanes m
  return {
      fma_kernel<float, pipeline_tuning{128, 256, 32, 4, 2, 4, 1, 8, 56}>(
          {3000, 176, 160, 4396, 3376, 0.02, 2068}),
      fma_kernel<float, pipeline_tuning{128, 128, 16, 4, 2, 4, 1, 16}>(
          {3000, 94.9, 86.2, 2348, 1738, 0.02, 1044}),
      fma_kernel<float, pipeline_tuning{64, 128, 16, 2, 2, 4, 2, 16}>(
          {3000, 48.7, 44.3, 1324, 919, 0.02, 532}),
      fma_kernel<float, pipeline_tuning{32, 64, 32, 2, 2, 4, 3, 16}>(
          {3000, 17.3, 15.8, 556, 304, 0.02, 148}),
      fma_kernel<float, pipeline_tuning{16, 32, 64, 2, 2, 5, 3, 32}>(
          {3000, 6.26, 5.69, 364, 151, 0.02, 52}),
      fma_kernel<float, pipeline_tuning{4, 32, 128, 1, 4, 5, 2, 64}>(
          {3000, 4.02, 3.66, 316, 112, 0.02, 28}),
  };
}

}  // namespace spanwise::detail::cuda
