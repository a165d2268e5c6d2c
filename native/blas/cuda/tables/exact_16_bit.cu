// The exact tier for small 16-bit problems. Large ones are widened, and use the f32 kernels.
// The tiles were chosen, and the costs fitted, on an H200.
#include "native/blas/cuda/fma_math.cuh"
#include "native/blas/cuda/row_math.cuh"

namespace spanwise::detail::cuda {
namespace {

template <class Input>
std::vector<gemm_kernel> kernels_for() {
  // tile m, n, k; warps m, n; stages; blocks; unroll; producer registers; lanes m; overlaps
  return {
      fma_kernel<Input, pipeline_tuning{32, 64, 32, 2, 2, 4, 3, 8}>(
          {2400, 21.3, 18.4, 316, 532, 0.0464, 0.0407, 302}),
      fma_kernel<Input, pipeline_tuning{16, 32, 128, 2, 2, 4, 3, 32}>(
          {2300, 7.49, 6.23, 271, 517, 0.00216, 0.0635, 0.0754}),
      row_kernel<Input, pipeline_tuning{4, 32, 256, 4, 1, 4, 2, 256, 0, 4, true}>(
          {1120, 3.1, 2.8, 547, 424, 0.0197, 0.0659, 105}),
  };
}

}  // namespace

std::vector<gemm_kernel> exact_16_bit_kernels() {
  return joined({kernels_for<bf16>(), kernels_for<f16>()});
}

}  // namespace spanwise::detail::cuda
