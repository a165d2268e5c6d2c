// The f32 kernels.
// The tiles were chosen, and the costs fitted, on an H200.
#include "native/blas/cuda/large_fma_math.cuh"

namespace spanwise::detail::cuda {

std::vector<gemm_kernel> f32_kernels() {
  // clang-format off
  return {
      large_fma_kernel<pipeline_tuning{
          .tile_m = 128, .tile_n = 192, .tile_k = 64, .warps_m = 4, .warps_n = 2, .stages = 2,
          .resident_blocks = 1, .unroll = 8, .producer_registers = 56}>(
          {.start = 3040, .step_alone = 129, .step_shared = 117, .tile_alone = 2480,
           .tile_shared = 3390, .crowded_load = 0.0654, .slow_load = 0.0591, .slow_store = 5030}),
      large_fma_kernel<pipeline_tuning{
          .tile_m = 128, .tile_n = 128, .tile_k = 64, .warps_m = 4, .warps_n = 2, .stages = 3,
          .resident_blocks = 1, .unroll = 16, .producer_registers = 56}>(
          {.start = 1830, .step_alone = 84.3, .step_shared = 77.7, .tile_alone = 2160,
           .tile_shared = 2470, .crowded_load = 0.161, .slow_load = 0.059, .slow_store = 3860}),
      large_fma_kernel<pipeline_tuning{
          .tile_m = 128, .tile_n = 128, .tile_k = 32, .warps_m = 4, .warps_n = 2, .stages = 4,
          .resident_blocks = 1, .unroll = 16}>(
          {.start = 350, .step_alone = 87.8, .step_shared = 81, .tile_alone = 2470,
           .tile_shared = 2330, .crowded_load = 0.202, .slow_load = 0.0263, .slow_store = 3640}),
      large_fma_kernel<pipeline_tuning{
          .tile_m = 64, .tile_n = 128, .tile_k = 32, .warps_m = 2, .warps_n = 2, .stages = 3,
          .resident_blocks = 2, .unroll = 8, .producer_registers = 40}>(
          {.start = 1590, .step_alone = 52.4, .step_shared = 40.9, .tile_alone = 3650,
           .tile_shared = 860, .crowded_load = 0.225, .slow_load = 0.0759, .slow_store = 1410}),
      large_fma_kernel<pipeline_tuning{
          .tile_m = 64, .tile_n = 128, .tile_k = 16, .warps_m = 2, .warps_n = 2, .stages = 4,
          .resident_blocks = 2, .unroll = 16}>(
          {.start = 1170, .step_alone = 62.7, .step_shared = 43.9, .tile_alone = 1990,
           .tile_shared = 1700, .crowded_load = 0.476, .slow_load = 0.0156, .slow_store = 1060}),
      fma_kernel<float, pipeline_tuning{
          .tile_m = 32, .tile_n = 64, .tile_k = 32, .warps_m = 2, .warps_n = 2, .stages = 4,
          .resident_blocks = 3, .unroll = 16}>(
          {.start = 2700, .step_alone = 17.3, .step_shared = 13.9, .tile_alone = 428,
           .tile_shared = 463, .crowded_load = 0.125, .slow_load = 0.0411, .slow_store = 389}),
      fma_kernel<float, pipeline_tuning{
          .tile_m = 32, .tile_n = 32, .tile_k = 32, .warps_m = 2, .warps_n = 1, .stages = 3,
          .resident_blocks = 4, .unroll = 32}>(
          {.start = 2650, .step_alone = 14.4, .step_shared = 8.09, .tile_alone = 475,
           .tile_shared = 285, .crowded_load = 0.0714, .slow_load = 0.0333, .slow_store = 165}),
      fma_kernel<float, pipeline_tuning{
          .tile_m = 16, .tile_n = 32, .tile_k = 128, .warps_m = 2, .warps_n = 2, .stages = 6,
          .resident_blocks = 1, .unroll = 128}>(
          {.start = 746, .step_alone = 5.43, .step_shared = 5.31, .tile_alone = 903,
           .tile_shared = 1120, .crowded_load = 0.0404, .slow_load = 0.0462, .slow_store = 0.145}),
      fma_kernel<float, pipeline_tuning{
          .tile_m = 4, .tile_n = 32, .tile_k = 128, .warps_m = 4, .warps_n = 1, .stages = 5,
          .resident_blocks = 2, .unroll = 128, .lanes_m = 1}>(
          {.start = 2140, .step_alone = 4.02, .step_shared = 4.4, .tile_alone = 442,
           .tile_shared = 296, .crowded_load = 0.0551, .slow_load = 0.0678, .slow_store = 80.3}),
  };
  // clang-format on
}

}  // namespace spanwise::detail::cuda
