// The exact tier for small 16-bit problems. Large ones are widened, and use the f32 kernels.
#include "native/cuda/fma_math.cuh"

namespace spanwise::detail::cuda {
namespace {

template <class Input>
std::vector<gemm_kernel> kernels_for() {
  // tile m, n, k; warps m, n; stages; blocks; unroll; producer registers; lanes m
  return {
      fma_kernel<Input, pipeline_tuning{32, 64, 32, 2, 2, 4, 3, 8}>(
          {3000, 22.5, 20.5, 556, 304, 0.02, 148}),
      fma_kernel<Input, pipeline_tuning{16, 32, 128, 2, 2, 4, 3, 32}>(
          {3000, 8.05, 7.31, 364, 151, 0.02, 52}),
      fma_kernel<Input, pipeline_tuning{4, 32, 128, 1, 4, 6, 2, 64}>(
          {3000, 4.69, 4.27, 316, 112, 0.02, 28}),
  };
}

}  // namespace

std::vector<gemm_kernel> exact_16_bit_kernels() {
  return joined({kernels_for<bf16>(), kernels_for<f16>()});
}

}  // namespace spanwise::detail::cuda
