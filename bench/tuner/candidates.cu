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
  // clang-format off
  return {
      large_fma_kernel<pipeline_tuning{
          .tile_m = 128, .tile_n = 256, .tile_k = 32, .warps_m = 4, .warps_n = 2, .stages = 4,
          .resident_blocks = 1, .unroll = 4, .producer_registers = 40}>(
          {.start = 2600, .step_alone = 157, .step_shared = 164, .tile_alone = 6740,
           .tile_shared = 6330, .crowded_load = 0.07, .slow_load = 0.0623, .slow_store = 5220}),
      mma_kernel<bf16_bits, pipeline_tuning{
          .tile_m = 32, .tile_n = 64, .tile_k = 128, .warps_m = 2, .warps_n = 2, .stages = 7,
          .resident_blocks = 1, .unroll = 128}>(
          {.start = 943, .step_alone = 2.3, .step_shared = 2.22, .tile_alone = 1150,
           .tile_shared = 1460, .crowded_load = 0.0455, .slow_load = 0.143, .slow_store = 21.9}),
  };
  // clang-format on
}

}  // namespace spanwise::tuner
