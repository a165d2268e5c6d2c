// The f64 kernels.
// The tiles were chosen, and the costs fitted, on an H200.
#include "native/blas/cuda/f64_mma_math.cuh"

namespace spanwise::detail::cuda {

std::vector<gemm_kernel> f64_kernels() {
  // clang-format off
  return {
      f64_mma_kernel<pipeline_tuning{
          .tile_m = 128, .tile_n = 128, .tile_k = 32, .warps_m = 2, .warps_n = 4, .stages = 3,
          .resident_blocks = 1, .unroll = 32, .producer_registers = 56}>(
          {.start = 2060, .step_alone = 35.8, .step_shared = 72, .tile_alone = 7240,
           .tile_shared = 4930, .crowded_load = 0.001, .slow_load = 0.0154, .slow_store = 1370}),
      f64_mma_kernel<pipeline_tuning{
          .tile_m = 128, .tile_n = 96, .tile_k = 32, .warps_m = 4, .warps_n = 2, .stages = 3,
          .resident_blocks = 1, .unroll = 32, .producer_registers = 72}>(
          {.start = 645, .step_alone = 56, .step_shared = 56, .tile_alone = 3530,
           .tile_shared = 3660, .crowded_load = 0.001, .slow_load = 0.0332, .slow_store = 1030}),
      f64_mma_kernel<pipeline_tuning{
          .tile_m = 128, .tile_n = 64, .tile_k = 32, .warps_m = 4, .warps_n = 2, .stages = 3,
          .resident_blocks = 1, .unroll = 32}>(
          {.start = 2660, .step_alone = 15.8, .step_shared = 38.5, .tile_alone = 4030,
           .tile_shared = 1130, .crowded_load = 0.001, .slow_load = 0.014, .slow_store = 1660}),
      f64_mma_kernel<pipeline_tuning{
          .tile_m = 64, .tile_n = 32, .tile_k = 32, .warps_m = 4, .warps_n = 1, .stages = 3,
          .resident_blocks = 2, .unroll = 32}>(
          {.start = 2650, .step_alone = 15.7, .step_shared = 12.1, .tile_alone = 422,
           .tile_shared = 323, .crowded_load = 0.0614, .slow_load = 0.0247, .slow_store = 332}),
      f64_mma_kernel<pipeline_tuning{
          .tile_m = 32, .tile_n = 32, .tile_k = 32, .warps_m = 2, .warps_n = 2, .stages = 5,
          .resident_blocks = 2, .unroll = 32, .overlaps_next = true}>(
          {.start = 1260, .step_alone = 9, .step_shared = 7.35, .tile_alone = 349,
           .tile_shared = 401, .crowded_load = 0.0809, .slow_load = 0.0259, .slow_store = 63.4}),
      f64_mma_kernel<pipeline_tuning{
          .tile_m = 16, .tile_n = 32, .tile_k = 64, .warps_m = 1, .warps_n = 4, .stages = 7,
          .resident_blocks = 1, .unroll = 64}>(
          {.start = 835, .step_alone = 5.26, .step_shared = 5.56, .tile_alone = 1060,
           .tile_shared = 765, .crowded_load = 0.0143, .slow_load = 0.063, .slow_store = 32.5}),
  };
  // clang-format on
}

}  // namespace spanwise::detail::cuda
