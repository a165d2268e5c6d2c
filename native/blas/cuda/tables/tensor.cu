// The tensor tier.
// The tiles were chosen, and the costs fitted, on an H200.
#include "native/blas/cuda/mma_math.cuh"
#include "native/blas/cuda/wgmma_kernel.cuh"

namespace spanwise::detail::cuda {
namespace {

template <class Input>
std::vector<gemm_kernel> kernels_for() {
  // clang-format off
  return {
      wgmma_kernel<Input, wgmma_tuning{
          .tile_m = 128, .tile_n = 256, .tile_k = 64, .stages = 4, .cluster_size = 2,
          .output_boxes = 2}>(
          {.start = 1243, .step_alone = 3, .step_shared = 6.506, .tile_alone = 1000,
           .tile_shared = 2190, .crowded_load = 0.006929, .slow_load = 0.003597,
           .slow_store = 8538}),
      wgmma_kernel<Input, wgmma_tuning{
          .tile_m = 128, .tile_n = 192, .tile_k = 64, .stages = 4, .cluster_size = 2,
          .output_boxes = 3}>(
          {.start = 1233, .step_alone = 3.697, .step_shared = 4.635, .tile_alone = 1668,
           .tile_shared = 1751, .crowded_load = 0.005184, .slow_load = 0.003687,
           .slow_store = 6191}),
      wgmma_kernel<Input, wgmma_tuning{
          .tile_m = 192, .tile_n = 192, .tile_k = 64, .stages = 3, .cluster_size = 1,
          .output_boxes = 3}>(
          {.start = 1998, .step_alone = 3, .step_shared = 6.414, .tile_alone = 1000,
           .tile_shared = 1158, .crowded_load = 7.561e-05, .slow_load = 0.008854,
           .slow_store = 8631}),
      wgmma_kernel<Input, wgmma_tuning{
          .tile_m = 128, .tile_n = 128, .tile_k = 64, .stages = 6, .cluster_size = 2,
          .output_boxes = 2}>(
          {.start = 1559, .step_alone = 1.622, .step_shared = 1.759, .tile_alone = 1101,
           .tile_shared = 886, .crowded_load = 5.553e-05, .slow_load = 0.006245,
           .slow_store = 3587}),
      wgmma_kernel<Input, wgmma_tuning{
          .tile_m = 192, .tile_n = 128, .tile_k = 64, .stages = 4, .cluster_size = 1,
          .output_boxes = 2}>(
          {.start = 1837, .step_alone = 1.382, .step_shared = 0.123, .tile_alone = 0.4413,
           .tile_shared = 928.6, .crowded_load = 5e-05, .slow_load = 0.01607, .slow_store = 5271}),
      wgmma_kernel<Input, wgmma_tuning{
          .tile_m = 128, .tile_n = 128, .tile_k = 64, .stages = 5, .cluster_size = 1,
          .output_boxes = 2}>(
          {.start = 1723, .step_alone = 0.7426, .step_shared = 0.003149, .tile_alone = 0.6626,
           .tile_shared = 886.3, .crowded_load = 6.174e-05, .slow_load = 0.01508,
           .slow_store = 3510}),
      wgmma_kernel<Input, wgmma_tuning{
          .tile_m = 64, .tile_n = 128, .tile_k = 128, .stages = 4, .cluster_size = 2,
          .output_boxes = 2}>(
          {.start = 930.7, .step_alone = 0.8157, .step_shared = 1.565, .tile_alone = 1860,
           .tile_shared = 708, .crowded_load = 5e-05, .slow_load = 0.005446, .slow_store = 1597}),
      wgmma_kernel<Input, wgmma_tuning{
          .tile_m = 64, .tile_n = 64, .tile_k = 128, .stages = 6, .cluster_size = 1,
          .output_boxes = 2}>(
          {.start = 1002, .step_alone = 0.05045, .step_shared = 0.1707, .tile_alone = 907,
           .tile_shared = 510.6, .crowded_load = 0.002869, .slow_load = 0.01446,
           .slow_store = 565.5}),
      mma_kernel<Input, pipeline_tuning{
          .tile_m = 128, .tile_n = 128, .tile_k = 32, .warps_m = 2, .warps_n = 4, .stages = 4,
          .resident_blocks = 1, .unroll = 32}>(
          {.start = 1104, .step_alone = 6.23, .step_shared = 12.77, .tile_alone = 1021,
           .tile_shared = 3292, .crowded_load = 0.009807, .slow_load = 0.1123, .slow_store = 2959}),
      mma_kernel<Input, pipeline_tuning{
          .tile_m = 32, .tile_n = 64, .tile_k = 64, .warps_m = 2, .warps_n = 2, .stages = 4,
          .resident_blocks = 3, .unroll = 64}>(
          {.start = 2938, .step_alone = 3.619, .step_shared = 2.773, .tile_alone = 42.67,
           .tile_shared = 403.8, .crowded_load = 0.02911, .slow_load = 0.1481, .slow_store = 84.2}),
      mma_kernel<Input, pipeline_tuning{
          .tile_m = 16, .tile_n = 64, .tile_k = 128, .warps_m = 1, .warps_n = 4, .stages = 4,
          .resident_blocks = 2, .unroll = 128, .overlaps_next = true}>(
          {.start = 1319, .step_alone = 1.917, .step_shared = 2.161, .tile_alone = 791.3,
           .tile_shared = 696.7, .crowded_load = 0.02631, .slow_load = 0.3544,
           .slow_store = 3.174}),
      mma_kernel<Input, pipeline_tuning{
          .tile_m = 16, .tile_n = 32, .tile_k = 256, .warps_m = 1, .warps_n = 4, .stages = 3,
          .resident_blocks = 2, .unroll = 256, .overlaps_next = true}>(
          {.start = 1270, .step_alone = 1.635, .step_shared = 1.457, .tile_alone = 451.9,
           .tile_shared = 586.4, .crowded_load = 0.02117, .slow_load = 0.1357,
           .slow_store = 3.241}),
      // Only one of its thread blocks fits on a multiprocessor, so they always spread evenly.
      mma_kernel<Input, pipeline_tuning{
          .tile_m = 16, .tile_n = 32, .tile_k = 512, .warps_m = 1, .warps_n = 2, .stages = 3,
          .resident_blocks = 1, .unroll = 512}>(
          {.start = 287.8, .step_alone = 1.423, .step_shared = 1.397, .tile_alone = 1800,
           .tile_shared = 1674, .crowded_load = 0.01423, .slow_load = 0.1629,
           .slow_store = 0.4995}),
  };
  // clang-format on
}

}  // namespace

std::vector<gemm_kernel> tensor_kernels() {
  return joined({kernels_for<bf16_bits>(), kernels_for<f16_bits>()});
}

}  // namespace spanwise::detail::cuda
