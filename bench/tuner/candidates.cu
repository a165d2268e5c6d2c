// Kernels on trial beside the library's. Their costs are guesses, which only decide on which cases
// they are tried. A winner moves to native/cuda/tables, with the costs that `fit` prints for it.
#include "bench/tuner/tuning_case.hpp"
#include "native/cuda/f64_mma_math.cuh"
#include "native/cuda/fma_math.cuh"
#include "native/cuda/wgmma_kernel.cuh"

namespace spanwise::tuner {

std::vector<gemm_kernel> candidate_kernels() {
  return {
      fma_kernel<float, pipeline_tuning{128, 192, 32, 4, 2, 4, 1, 16}>(
          {3000, 135, 123, 3372, 2557, 0.02, 1556}),
      f64_mma_kernel<pipeline_tuning{128, 96, 32, 4, 2, 3, 1, 32, 72}>(
          {3000, 56.3, 51.2, 1836, 1328, 0.02, 788}),
      wgmma_kernel<bf16, wgmma_tuning{128, 256, 3, 2, 4}>(
          {3000, 11.6, 10.6, 4396, 3376, 0.02, 2068}),
  };
}

}  // namespace spanwise::tuner
