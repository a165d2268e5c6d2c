// The tensor tier.
#include "native/cuda/mma_math.cuh"
#include "native/cuda/wgmma_kernel.cuh"

namespace spanwise::detail::cuda {
namespace {

template <class Input>
std::vector<gemm_kernel> kernels_for() {
  return {
      // tile m, n; stages; cluster size; output boxes
      wgmma_kernel<Input, wgmma_tuning{128, 256, 4, 2, 2}>(
          {3000, 11.6, 10.6, 4396, 3376, 0.02, 2068}),
      wgmma_kernel<Input, wgmma_tuning{128, 192, 4, 1, 3}>(
          {3000, 9.32, 8.47, 3372, 2557, 0.02, 1556}),
      wgmma_kernel<Input, wgmma_tuning{128, 128, 5, 1, 2}>(
          {3000, 6.93, 6.3, 2348, 1738, 0.02, 1044}),
      wgmma_kernel<Input, wgmma_tuning{64, 64, 8, 1, 2}>({3000, 3, 2.73, 812, 509, 0.02, 276}),
      // tile m, n, k; warps m, n; stages; blocks; unroll; producer registers; lanes m
      mma_kernel<Input, pipeline_tuning{128, 128, 32, 2, 4, 4, 1, 32}>(
          {3000, 12, 10.9, 2348, 1738, 0.02, 1044}),
      mma_kernel<Input, pipeline_tuning{32, 64, 64, 2, 2, 4, 3, 64}>(
          {3000, 2.82, 2.56, 556, 304, 0.02, 148}),
      mma_kernel<Input, pipeline_tuning{16, 32, 128, 1, 4, 6, 2, 128}>(
          {3000, 1.88, 1.71, 364, 151, 0.02, 52}),
  };
}

}  // namespace

std::vector<gemm_kernel> tensor_kernels() {
  return joined({kernels_for<bf16>(), kernels_for<f16>()});
}

}  // namespace spanwise::detail::cuda
