// The exact tier for small 16-bit problems. Large ones are widened, and use the f32 kernels.
// The tiles were chosen, and the costs fitted, on an H200.
#include "native/blas/cuda/fma_math.cuh"
#include "native/blas/cuda/row_math.cuh"

namespace spanwise::detail::cuda {
namespace {

template <class Input>
std::vector<gemm_kernel> kernels_for() {
  // clang-format off
  return {
      fma_kernel<Input, pipeline_tuning{
          .tile_m = 32, .tile_n = 64, .tile_k = 32, .warps_m = 2, .warps_n = 2, .stages = 4,
          .resident_blocks = 3, .unroll = 8}>(
          {.start = 2400, .step_alone = 21.3, .step_shared = 18.4, .tile_alone = 316,
           .tile_shared = 532, .crowded_load = 0.0464, .slow_load = 0.0407, .slow_store = 302}),
      fma_kernel<Input, pipeline_tuning{
          .tile_m = 16, .tile_n = 32, .tile_k = 128, .warps_m = 2, .warps_n = 2, .stages = 4,
          .resident_blocks = 3, .unroll = 32}>(
          {.start = 2300, .step_alone = 7.49, .step_shared = 6.23, .tile_alone = 271,
           .tile_shared = 517, .crowded_load = 0.00216, .slow_load = 0.0635, .slow_store = 0.0754}),
      row_kernel<Input, pipeline_tuning{
          .tile_m = 4, .tile_n = 32, .tile_k = 256, .warps_m = 4, .warps_n = 1, .stages = 4,
          .resident_blocks = 2, .unroll = 256, .overlaps_next = true}>(
          {.start = 1120, .step_alone = 3.1, .step_shared = 2.8, .tile_alone = 547,
           .tile_shared = 424, .crowded_load = 0.0197, .slow_load = 0.0659, .slow_store = 105}),
  };
  // clang-format on
}

}  // namespace

std::vector<gemm_kernel> exact_16_bit_kernels() {
  return joined({kernels_for<bf16_bits>(), kernels_for<f16_bits>()});
}

}  // namespace spanwise::detail::cuda
