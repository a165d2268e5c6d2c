// The f32 kernels.
// The tiles were chosen, and the costs fitted, on an H200.
#include "native/blas/cuda/large_fma_math.cuh"

namespace spanwise::detail::cuda {

std::vector<gemm_kernel> f32_kernels() {
  // clang-format off
  return {
      large_fma_kernel<pipeline_tuning{
          .tile_m = 128, .tile_n = 192, .tile_k = 64, .warps_m = 4, .warps_n = 2, .stages = 2,
          .resident_blocks = 1, .unroll = 8, .producer_registers = 56, .may_relay = true}>(
          {.start = 1900, .step_alone = 108, .step_shared = 124, .tile_alone = 1000,
           .tile_shared = 3600, .crowded_load = 0.199, .slow_load = 0.0843, .slow_store = 5070,
           .relay = 11900}),
      large_fma_kernel<pipeline_tuning{
          .tile_m = 128, .tile_n = 128, .tile_k = 64, .warps_m = 4, .warps_n = 2, .stages = 3,
          .resident_blocks = 1, .unroll = 16, .producer_registers = 56, .may_relay = true}>(
          {.start = 1860, .step_alone = 20.3, .step_shared = 79.9, .tile_alone = 3670,
           .tile_shared = 2630, .crowded_load = 0.227, .slow_load = 0.082, .slow_store = 3480,
           .relay = 9140}),
      large_fma_kernel<pipeline_tuning{
          .tile_m = 128, .tile_n = 128, .tile_k = 32, .warps_m = 4, .warps_n = 2, .stages = 4,
          .resident_blocks = 1, .unroll = 16, .may_relay = true}>(
          {.start = 1820, .step_alone = 12, .step_shared = 80.5, .tile_alone = 2810,
           .tile_shared = 2240, .crowded_load = 0.271, .slow_load = 0.0394, .slow_store = 3120,
           .relay = 7930}),
      large_fma_kernel<pipeline_tuning{
          .tile_m = 64, .tile_n = 128, .tile_k = 32, .warps_m = 2, .warps_n = 2, .stages = 3,
          .resident_blocks = 2, .unroll = 8, .producer_registers = 40, .may_relay = true}>(
          {.start = 2660, .step_alone = 50.6, .step_shared = 40.9, .tile_alone = 1540,
           .tile_shared = 1190, .crowded_load = 0.157, .slow_load = 0.0759, .slow_store = 1350,
           .relay = 8270}),
      large_fma_kernel<pipeline_tuning{
          .tile_m = 64, .tile_n = 128, .tile_k = 16, .warps_m = 2, .warps_n = 2, .stages = 4,
          .resident_blocks = 2, .unroll = 16, .may_relay = true}>(
          {.start = 48.5, .step_alone = 55.8, .step_shared = 44.6, .tile_alone = 5360,
           .tile_shared = 1880, .crowded_load = 0.263, .slow_load = 0.0321, .slow_store = 1330,
           .relay = 10600}),
      large_fma_kernel<pipeline_tuning{
          .tile_m = 64, .tile_n = 64, .tile_k = 32, .warps_m = 2, .warps_n = 2, .stages = 4,
          .resident_blocks = 2, .unroll = 16, .may_relay = true}>(
          {.start = 2790, .step_alone = 27.7, .step_shared = 22.8, .tile_alone = 3070,
           .tile_shared = 836, .crowded_load = 0.058, .slow_load = 0.0253, .slow_store = 560,
           .relay = 7290}),
      fma_kernel<float, pipeline_tuning{
          .tile_m = 48, .tile_n = 32, .tile_k = 64, .warps_m = 3, .warps_n = 1, .stages = 4,
          .resident_blocks = 2, .unroll = 32}>(
          {.start = 1820, .step_alone = 14.7, .step_shared = 12.8, .tile_alone = 1980,
           .tile_shared = 534, .crowded_load = 0.0388, .slow_load = 0.0314, .slow_store = 292}),
      fma_kernel<float, pipeline_tuning{
          .tile_m = 32, .tile_n = 64, .tile_k = 32, .warps_m = 2, .warps_n = 2, .stages = 4,
          .resident_blocks = 3, .unroll = 16}>(
          {.start = 3230, .step_alone = 20.5, .step_shared = 14.4, .tile_alone = 40.9,
           .tile_shared = 445, .crowded_load = 0.0409, .slow_load = 0.0376, .slow_store = 331}),
      fma_kernel<float, pipeline_tuning{
          .tile_m = 32, .tile_n = 32, .tile_k = 32, .warps_m = 2, .warps_n = 1, .stages = 3,
          .resident_blocks = 4, .unroll = 32}>(
          {.start = 2700, .step_alone = 16.1, .step_shared = 8.57, .tile_alone = 3.4,
           .tile_shared = 292, .crowded_load = 0.0847, .slow_load = 0.0422, .slow_store = 214}),
      fma_kernel<float, pipeline_tuning{
          .tile_m = 16, .tile_n = 32, .tile_k = 128, .warps_m = 2, .warps_n = 2, .stages = 6,
          .resident_blocks = 1, .unroll = 128}>(
          {.start = 505, .step_alone = 5.33, .step_shared = 5.76, .tile_alone = 1210,
           .tile_shared = 818, .crowded_load = 0.0198, .slow_load = 0.0522, .slow_store = 42.7}),
      fma_kernel<float, pipeline_tuning{
          .tile_m = 4, .tile_n = 32, .tile_k = 128, .warps_m = 4, .warps_n = 1, .stages = 5,
          .resident_blocks = 2, .unroll = 128, .lanes_m = 1}>(
          {.start = 2170, .step_alone = 3.56, .step_shared = 4.37, .tile_alone = 446,
           .tile_shared = 19.2, .slow_load = 0.0692, .slow_store = 219}),
  };
  // clang-format on
}

}  // namespace spanwise::detail::cuda
