// The tensor tier.
// The tiles were chosen, and the costs fitted, on an H200.
#include "native/cuda/mma_math.cuh"
#include "native/cuda/wgmma_kernel.cuh"

namespace spanwise::detail::cuda {
namespace {

template <class Input>
std::vector<gemm_kernel> kernels_for() {
  return {
      // tile m, n; stages; cluster size; output boxes
      wgmma_kernel<Input, wgmma_tuning{128, 256, 4, 2, 2}>(
          {1120, 9.4, 9.49, 1700, 2640, 0.00785, 0.00125, 6320}),
      wgmma_kernel<Input, wgmma_tuning{128, 192, 4, 1, 3}>(
          {942, 6.58, 7.67, 2460, 1620, 0.00697, 0.0111, 3430}),
      wgmma_kernel<Input, wgmma_tuning{128, 128, 5, 1, 2}>(
          {1.44, 2.44, 5.33, 3360, 1140, 0.068, 0.0128, 2160}),
      wgmma_kernel<Input, wgmma_tuning{64, 64, 8, 1, 2}>(
          {2060, 2.35, 2.94, 840, 536, 0.0266, 0.00568, 823}),
      // tile m, n, k; warps m, n; stages; blocks; unroll; producer registers; lanes m; overlaps
      mma_kernel<Input, pipeline_tuning{128, 128, 32, 2, 4, 4, 1, 32}>(
          {1370, 5.45, 10.7, 2570, 3650, 0.0122, 0.106, 653}),
      mma_kernel<Input, pipeline_tuning{32, 64, 64, 2, 2, 4, 3, 64}>(
          {2000, 2.88, 3.48, 1560, 277, 3.8e-05, 0.138, 267}),
      mma_kernel<Input, pipeline_tuning{16, 64, 128, 1, 4, 4, 2, 128, 0, 4, true}>(
          {922, 2.32, 2.46, 771, 872, 0.0179, 0.347, 19.8}),
      mma_kernel<Input, pipeline_tuning{16, 32, 256, 1, 4, 3, 2, 256, 0, 4, true}>(
          {786, 1.92, 1.52, 834, 938, 0.0132, 0.137, 24.6}),
      // Too large to share a multiprocessor, so its blocks cannot settle unevenly.
      mma_kernel<Input, pipeline_tuning{16, 32, 512, 1, 2, 3, 1, 512}>(
          {757, 1.43, 1.44, 2320, 2180, 0.00594, 0.128, 13.6}),
  };
}

}  // namespace

std::vector<gemm_kernel> tensor_kernels() {
  return joined({kernels_for<bf16>(), kernels_for<f16>()});
}

}  // namespace spanwise::detail::cuda
