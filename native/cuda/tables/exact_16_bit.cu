// The exact tier for small 16-bit problems. Large ones are widened, and use the f32 kernels.
// Unmeasured: the tiles and costs are estimates from an H100's peak rates.
#include "native/cuda/fma_math.cuh"

namespace spanwise::detail::cuda {
namespace {

template <class Input>
std::vector<gemm_kernel> kernels_for() {
  // tile m, n, k; warps m, n; stages; blocks; unroll; producer registers; lanes m
  return {
      fma_kernel<Input, pipeline_tuning{32, 64, 32, 2, 2, 4, 3, 8}>(
          {3000, 22, 18, 600, 300, 0.25, 150}),
      fma_kernel<Input, pipeline_tuning{16, 32, 128, 2, 2, 4, 3, 32}>(
          {3000, 7.5, 6.5, 400, 150, 0.25, 50}),
      fma_kernel<Input, pipeline_tuning{4, 32, 128, 1, 4, 6, 2, 64}>(
          {3000, 4, 3.5, 300, 100, 0.25, 30}),
  };
}

}  // namespace

std::vector<gemm_kernel> exact_16_bit_kernels() {
  return joined({kernels_for<bf16>(), kernels_for<f16>()});
}

}  // namespace spanwise::detail::cuda
