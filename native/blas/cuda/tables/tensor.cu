// The tensor tier.
// The tiles were chosen, and the costs fitted, on an H200.
#include "native/blas/cuda/mma_math.cuh"
#include "native/blas/cuda/wgmma_kernel.cuh"

namespace spanwise::detail::cuda {
namespace {

template <class Input>
std::vector<gemm_kernel> kernels_for() {
  return {
      // tile m, n, k; stages; cluster size; output boxes
      wgmma_kernel<Input, wgmma_tuning{128, 256, 64, 4, 2, 2}>(
          {1243, 3, 6.506, 1000, 2190, 0.006929, 0.003597, 8538}),
      wgmma_kernel<Input, wgmma_tuning{128, 192, 64, 4, 2, 3}>(
          {1233, 3.697, 4.635, 1668, 1751, 0.005184, 0.003687, 6191}),
      wgmma_kernel<Input, wgmma_tuning{192, 192, 64, 3, 1, 3}>(
          {1998, 3, 6.414, 1000, 1158, 7.561e-05, 0.008854, 8631}),
      wgmma_kernel<Input, wgmma_tuning{128, 128, 64, 6, 2, 2}>(
          {1559, 1.622, 1.759, 1101, 886, 5.553e-05, 0.006245, 3587}),
      wgmma_kernel<Input, wgmma_tuning{192, 128, 64, 4, 1, 2}>(
          {1837, 1.382, 0.123, 0.4413, 928.6, 5e-05, 0.01607, 5271}),
      wgmma_kernel<Input, wgmma_tuning{128, 128, 64, 5, 1, 2}>(
          {1723, 0.7426, 0.003149, 0.6626, 886.3, 6.174e-05, 0.01508, 3510}),
      wgmma_kernel<Input, wgmma_tuning{64, 128, 128, 4, 2, 2}>(
          {930.7, 0.8157, 1.565, 1860, 708, 5e-05, 0.005446, 1597}),
      wgmma_kernel<Input, wgmma_tuning{64, 64, 128, 6, 1, 2}>(
          {1002, 0.05045, 0.1707, 907, 510.6, 0.002869, 0.01446, 565.5}),
      // tile m, n, k; warps m, n; stages; blocks; unroll; producer registers; lanes m; overlaps
      mma_kernel<Input, pipeline_tuning{128, 128, 32, 2, 4, 4, 1, 32}>(
          {1104, 6.23, 12.77, 1021, 3292, 0.009807, 0.1123, 2959}),
      mma_kernel<Input, pipeline_tuning{32, 64, 64, 2, 2, 4, 3, 64}>(
          {2938, 3.619, 2.773, 42.67, 403.8, 0.02911, 0.1481, 84.2}),
      mma_kernel<Input, pipeline_tuning{16, 64, 128, 1, 4, 4, 2, 128, 0, 4, true}>(
          {1319, 1.917, 2.161, 791.3, 696.7, 0.02631, 0.3544, 3.174}),
      mma_kernel<Input, pipeline_tuning{16, 32, 256, 1, 4, 3, 2, 256, 0, 4, true}>(
          {1270, 1.635, 1.457, 451.9, 586.4, 0.02117, 0.1357, 3.241}),
      // Too large to share a multiprocessor, so its blocks cannot settle unevenly.
      mma_kernel<Input, pipeline_tuning{16, 32, 512, 1, 2, 3, 1, 512}>(
          {287.8, 1.423, 1.397, 1800, 1674, 0.01423, 0.1629, 0.4995}),
  };
}

}  // namespace

std::vector<gemm_kernel> tensor_kernels() {
  return joined({kernels_for<bf16>(), kernels_for<f16>()});
}

}  // namespace spanwise::detail::cuda
