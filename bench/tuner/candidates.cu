// Kernels on trial beside the library's. Their costs are guesses, which only decide on which cases
// they are tried. A winner moves to native/blas/cuda/tables, with the costs that `fit` prints for
// it.
#include "bench/tuner/tuning_case.hpp"
#include "native/blas/cuda/f64_mma_math.cuh"
#include "native/blas/cuda/large_fma_math.cuh"
#include "native/blas/cuda/mma_math.cuh"
#include "native/blas/cuda/row_math.cuh"
#include "native/blas/cuda/wgmma_kernel.cuh"

namespace spanwise::tuner {

std::vector<gemm_kernel> candidate_kernels() {
  return {
      large_fma_kernel<pipeline_tuning{128, 256, 32, 4, 2, 4, 1, 4, 40}>(
          {2600, 157, 164, 6740, 6330, 0.07, 0.0623, 5220}),
      mma_kernel<bf16, pipeline_tuning{32, 64, 128, 2, 2, 7, 1, 128}>(
          {943, 2.3, 2.22, 1150, 1460, 0.0455, 0.143, 21.9}),
  };
}

}  // namespace spanwise::tuner
