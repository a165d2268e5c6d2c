// The tensor tier.
// Unmeasured: the tiles and costs are estimates from an H100's peak rates.
#include "native/cuda/mma_math.cuh"
#include "native/cuda/wgmma_kernel.cuh"

namespace spanwise::detail::cuda {
namespace {

template <class Input>
std::vector<gemm_kernel> kernels_for() {
  return {
      // tile m, n; stages; cluster size; output boxes
      wgmma_kernel<Input, wgmma_tuning{128, 256, 4, 2, 2}>({3500, 10.6, 10.6, 1500, 1500, 0, 4000}),
      wgmma_kernel<Input, wgmma_tuning{128, 192, 4, 1, 3}>({3000, 8.5, 8.5, 1100, 1100, 0, 3000}),
      wgmma_kernel<Input, wgmma_tuning{128, 128, 5, 1, 2}>({3000, 6.5, 6.5, 900, 900, 0, 2000}),
      wgmma_kernel<Input, wgmma_tuning{64, 64, 8, 1, 2}>({3000, 3.5, 3.5, 500, 500, 0, 700}),
      // tile m, n, k; warps m, n; stages; blocks; unroll; producer registers; lanes m
      mma_kernel<Input, pipeline_tuning{128, 128, 32, 2, 4, 4, 1, 32}>(
          {3000, 14, 14, 2000, 2000, 0.25, 1000}),
      mma_kernel<Input, pipeline_tuning{32, 64, 64, 2, 2, 4, 3, 64}>(
          {3000, 3.2, 4, 600, 300, 0.25, 150}),
      mma_kernel<Input, pipeline_tuning{16, 32, 128, 1, 4, 6, 2, 128}>(
          {3000, 1.9, 2.1, 400, 150, 0.25, 50}),
  };
}

}  // namespace

std::vector<gemm_kernel> tensor_kernels() {
  return joined({kernels_for<bf16>(), kernels_for<f16>()});
}

}  // namespace spanwise::detail::cuda
