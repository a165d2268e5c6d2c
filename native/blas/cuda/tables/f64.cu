// The f64 kernels.
// The tiles were chosen, and the costs fitted, on an H200.
#include "native/blas/cuda/f64_mma_math.cuh"

namespace spanwise::detail::cuda {

std::vector<gemm_kernel> f64_kernels() {
  // tile m, n, k; warps m, n; stages; blocks; unroll; producer registers; lanes m; overlaps
  return {
      f64_mma_kernel<pipeline_tuning{128, 128, 32, 2, 4, 3, 1, 32, 56}>(
          {2060, 35.8, 72, 7240, 4930, 0.001, 0.0154, 1370}),
      f64_mma_kernel<pipeline_tuning{128, 96, 32, 4, 2, 3, 1, 32, 72}>(
          {645, 56, 56, 3530, 3660, 0.001, 0.0332, 1030}),
      f64_mma_kernel<pipeline_tuning{128, 64, 32, 4, 2, 3, 1, 32}>(
          {2660, 15.8, 38.5, 4030, 1130, 0.001, 0.014, 1660}),
      f64_mma_kernel<pipeline_tuning{64, 32, 32, 4, 1, 3, 2, 32}>(
          {2650, 15.7, 12.1, 422, 323, 0.0614, 0.0247, 332}),
      f64_mma_kernel<pipeline_tuning{32, 32, 32, 2, 2, 5, 2, 32, 0, 4, true}>(
          {1260, 9, 7.35, 349, 401, 0.0809, 0.0259, 63.4}),
      f64_mma_kernel<pipeline_tuning{16, 32, 64, 1, 4, 7, 1, 64}>(
          {835, 5.26, 5.56, 1060, 765, 0.0143, 0.063, 32.5}),
  };
}

}  // namespace spanwise::detail::cuda
