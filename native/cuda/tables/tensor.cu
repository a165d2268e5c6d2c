// The tensor tier.
// The tiles were chosen, and the costs fitted, on an H200.
#include "native/cuda/mma_math.cuh"
#include "native/cuda/wgmma_kernel.cuh"

namespace spanwise::detail::cuda {
namespace {

template <class Input>
std::vector<gemm_kernel> kernels_for() {
  return {
      // tile m, n, k; stages; cluster size; output boxes
      wgmma_kernel<Input, wgmma_tuning{128, 256, 64, 4, 2, 2}>(
          {0.8454, 8.466, 10.17, 3969, 2113, 5.645e-05, 0.001114, 7949}),
      wgmma_kernel<Input, wgmma_tuning{128, 192, 64, 4, 2, 3}>(
          {1.035, 6.985, 7.677, 2887, 1809, 0.0001056, 0.001558, 5942}),
      wgmma_kernel<Input, wgmma_tuning{192, 192, 64, 3, 1, 3}>(
          {1.05, 10.45, 11.32, 3412, 2389, 5e-05, 0.006028, 8748}),
      wgmma_kernel<Input, wgmma_tuning{128, 128, 64, 6, 2, 2}>(
          {0.5156, 4.611, 5.111, 2402, 1176, 0.008647, 0.004306, 3143}),
      wgmma_kernel<Input, wgmma_tuning{192, 128, 64, 4, 1, 2}>(
          {1.436, 6.871, 7.909, 2795, 1176, 5e-05, 0.0114, 5156}),
      wgmma_kernel<Input, wgmma_tuning{128, 128, 64, 5, 1, 2}>(
          {0.4114, 4.572, 5.401, 2202, 1135, 5.999e-05, 0.01492, 3347}),
      wgmma_kernel<Input, wgmma_tuning{64, 64, 128, 6, 2, 2}>(
          {107.2, 1.707, 1.996, 1861, 681.9, 0.01406, 0.01673, 761.6}),
      wgmma_kernel<Input, wgmma_tuning{64, 128, 128, 4, 2, 2}>(
          {1.025, 2.529, 3.448, 2272, 969.7, 5.714e-05, 0.004496, 1712}),
      wgmma_kernel<Input, wgmma_tuning{64, 64, 128, 6, 1, 2}>(
          {107.2, 1.707, 1.996, 1861, 681.9, 0.01406, 0.01673, 761.6}),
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
