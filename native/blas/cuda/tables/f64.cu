// The f64 kernels.
// The tiles were chosen, and the costs fitted, on an H200.
#include "native/blas/cuda/f64_mma_math.cuh"

namespace spanwise::detail::cuda {

std::vector<gemm_kernel> f64_kernels() {
  // clang-format off
  return {
      f64_mma_kernel<pipeline_tuning{
          .tile_m = 128, .tile_n = 128, .tile_k = 32, .warps_m = 2, .warps_n = 4, .stages = 3,
          .resident_blocks = 1, .unroll = 32, .producer_registers = 56, .may_relay = true}>(
          {.start = 4.2, .step_alone = 46, .step_shared = 78.1, .tile_alone = 14400,
           .tile_shared = 2860, .slow_load = 0.0215, .slow_store = 1360, .relay = 10200}),
      f64_mma_kernel<pipeline_tuning{
          .tile_m = 128, .tile_n = 96, .tile_k = 32, .warps_m = 4, .warps_n = 2, .stages = 3,
          .resident_blocks = 1, .unroll = 32, .producer_registers = 72, .may_relay = true}>(
          {.start = 4.15, .step_alone = 37.4, .step_shared = 60.5, .tile_alone = 10400,
           .tile_shared = 1520, .slow_load = 0.04, .slow_store = 970, .relay = 8440}),
      f64_mma_kernel<pipeline_tuning{
          .tile_m = 128, .tile_n = 64, .tile_k = 32, .warps_m = 4, .warps_n = 2, .stages = 3,
          .resident_blocks = 1, .unroll = 32, .may_relay = true}>(
          {.start = 5.55, .step_alone = 6.04, .step_shared = 40.6, .tile_alone = 9080,
           .tile_shared = 750, .slow_load = 0.02, .slow_store = 1590, .relay = 6380}),
      f64_mma_kernel<pipeline_tuning{
          .tile_m = 64, .tile_n = 64, .tile_k = 32, .warps_m = 4, .warps_n = 2, .stages = 5,
          .resident_blocks = 1, .unroll = 32, .may_relay = true}>(
          {.start = 5.3, .step_alone = 19.4, .step_shared = 26.7, .tile_alone = 3440,
           .tile_shared = 662, .slow_load = 0.0222, .slow_store = 581, .relay = 3310}),
      f64_mma_kernel<pipeline_tuning{
          .tile_m = 48, .tile_n = 48, .tile_k = 16, .warps_m = 3, .warps_n = 2, .stages = 6,
          .resident_blocks = 2, .unroll = 16}>(
          {.start = 3500, .step_alone = 22.8, .step_shared = 15.9, .tile_alone = 1780,
           .tile_shared = 660, .slow_load = 0.0872, .slow_store = 82.8}),
      f64_mma_kernel<pipeline_tuning{
          .tile_m = 64, .tile_n = 32, .tile_k = 32, .warps_m = 4, .warps_n = 1, .stages = 3,
          .resident_blocks = 2, .unroll = 32}>(
          {.start = 2310, .step_alone = 16.6, .step_shared = 12.5, .tile_alone = 1400,
           .tile_shared = 386, .slow_load = 0.027, .slow_store = 248}),
      f64_mma_kernel<pipeline_tuning{
          .tile_m = 48, .tile_n = 32, .tile_k = 32, .warps_m = 3, .warps_n = 2, .stages = 4,
          .resident_blocks = 2, .unroll = 32}>(
          {.start = 2220, .step_alone = 12.9, .step_shared = 10.8, .tile_alone = 695,
           .tile_shared = 512, .slow_load = 0.0641, .slow_store = 78.9}),
      f64_mma_kernel<pipeline_tuning{
          .tile_m = 32, .tile_n = 32, .tile_k = 32, .warps_m = 2, .warps_n = 2, .stages = 5,
          .resident_blocks = 2, .unroll = 32, .overlaps_next = true}>(
          {.start = 1450, .step_alone = 11.7, .step_shared = 7.73, .tile_alone = 45.6,
           .tile_shared = 421, .slow_load = 0.0274, .slow_store = 26.9}),
      f64_mma_kernel<pipeline_tuning{
          .tile_m = 16, .tile_n = 32, .tile_k = 64, .warps_m = 1, .warps_n = 4, .stages = 7,
          .resident_blocks = 1, .unroll = 64}>(
          {.start = 757, .step_alone = 6.5, .step_shared = 5.89, .tile_alone = 0.759,
           .tile_shared = 900, .crowded_load = 0.00618, .slow_load = 0.0604, .slow_store = 90}),
  };
  // clang-format on
}

}  // namespace spanwise::detail::cuda
