#include "native/blas/hip/gemm.hpp"
#include "native/blas/hip/packing.hpp"

namespace spanwise::detail::hip {
namespace {

/// Thread blocks that each need workspace are limited to enough to fill the GPU.
constexpr std::int64_t most_resident_blocks = 4;

// By input type, then for FMA and MFMA, then by tile.
constexpr const char* kernel_names[][2][2] = {
    {{"gemm_f64_fma_64", "gemm_f64_fma_128"}, {"gemm_f64_mfma_64", "gemm_f64_mfma_128"}},
    {{"gemm_f32_fma_64", "gemm_f32_fma_128"}, {}},
    {{"gemm_bf16_fma_64", "gemm_bf16_fma_128"}, {"gemm_bf16_mfma_64", "gemm_bf16_mfma_128"}},
    {{"gemm_f16_fma_64", "gemm_f16_fma_128"}, {"gemm_f16_mfma_64", "gemm_f16_mfma_128"}}};

std::int64_t tile_count(const gemm_problem& problem, int tile) {
  return divide_up(problem.m, tile) * divide_up(problem.n, tile) * problem.batches;
}

}  // namespace

gemm_plan plan_gemm(const gemm_problem& problem, const gpu_traits& gpu, bool allows_f64_mfma) {
  gemm_plan plan{};
  plan.uses_tensor_tier = problem.tensor_tier && has_mfma(gpu);
  plan.uses_mfma =
      problem.input == element_type::f64 ? has_mfma(gpu) && allows_f64_mfma : plan.uses_tensor_tier;
  // Kernels store along rows. Nothing says that MFMA's bits survive swapping its operands.
  plan.transposes = !plan.uses_mfma && problem.m > 1 &&
                    (problem.n == 1 || problem.c.row_stride < problem.c.column_stride);
  const bool fills_with_large_tiles = std::min(problem.m, problem.n) > small_tile &&
                                      tile_count(problem, large_tile) >= gpu.multiprocessors;
  plan.tile = fills_with_large_tiles ? large_tile : small_tile;
  plan.kernel_name =
      kernel_names[static_cast<int>(problem.input)][plan.uses_mfma][fills_with_large_tiles];

  const std::int64_t tiles = tile_count(problem, plan.tile);
  const gemm_task task = make_task(problem, plan.uses_tensor_tier, plan.transposes);
  const std::int64_t segments = divide_up(task.k, task.segment_length);
  plan.splits = segments > 1 && tiles < gpu.multiprocessors;
  std::int64_t kept_sums = 0;
  if (plan.splits) {
    plan.blocks = static_cast<int>(std::min(tiles * segments, most_blocks));
    kept_sums = problem.batches * segments * problem.m * problem.n;
  } else if (segments > 1) {
    plan.blocks = static_cast<int>(std::min(tiles, most_resident_blocks * gpu.multiprocessors));
    kept_sums = std::int64_t{plan.blocks} * plan.tile * plan.tile;
  } else {
    plan.blocks = static_cast<int>(std::min(tiles, most_blocks));
  }
  plan.workspace_bytes =
      static_cast<std::size_t>(packed_bytes(task.a, task) + packed_bytes(task.b, task) +
                               kept_sums * size_of(arithmetic_type_of(problem.input)));
  return plan;
}

}  // namespace spanwise::detail::hip
