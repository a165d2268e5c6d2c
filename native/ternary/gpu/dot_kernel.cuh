// The product for a few tokens. A block owns a panel, and its warps take the steps in turn.
#pragma once

#include "native/ternary/gpu/output.cuh"
#include "native/ternary/gpu/row_sums.cuh"

namespace spanwise::ternary::detail::gpu {

inline constexpr int max_dot_warps = 8;

/// Grid: a block for each panel and tile of `Tokens` tokens.
/// Memory: each code is loaded once, in 16-byte vectors; levels come through the cache.
/// Precision: exact int32 sums, then one division and one product in f32.
template <int Tokens, int HeldSteps>
__global__ void __launch_bounds__(max_dot_warps* warp_size)
    dot_product(linear_problem problem, unsigned token_tiles) {
  admit_next_kernel();
  const int lane = static_cast<int>(threadIdx.x % warp_size);
  const int warp = static_cast<int>(threadIdx.x / warp_size),
            warps = static_cast<int>(blockDim.x / warp_size);
  const std::int64_t first_token = std::int64_t{blockIdx.x % token_tiles} * Tokens;
  const std::int64_t panel = blockIdx.x / token_tiles;
  const int steps = static_cast<int>(divide_up(problem.k, step_columns));
  // Sound: the codes are an aligned array, and each panel is whole vectors.
  const auto* const codes =
      reinterpret_cast<const four_rows*>(problem.codes + panel * padded_columns(problem.k)) + lane;

  // Weights never change, so they can load before the earlier kernels have finished.
  four_rows held[HeldSteps];
  const auto load_from = [&](int first) {
#pragma unroll
    for (int i = 0; i < HeldSteps; ++i)
      if (const int step = first + i * warps; step < steps)
        held[i] = codes[std::int64_t{step} * warp_size];
  };
  load_from(warp);
#pragma unroll 1
  for (int step = warp + HeldSteps * warps; step < steps; step += warps)
    prefetch_into_l2(codes + std::int64_t{step} * warp_size);
  wait_for_earlier_kernels();

  const std::int8_t* levels[Tokens];
#pragma unroll
  for (int i = 0; i < Tokens; ++i)
    levels[i] = static_cast<const std::int8_t*>(problem.x) +
                (first_token + i < problem.m ? first_token + i : first_token) * problem.x_stride +
                (lane / 16 * group_columns + lane / 4 % 4 * 4);
  const std::int64_t token = first_token + threadIdx.x / panel_rows,
                     row = panel * panel_rows + lane % panel_rows;
  const bool writes = threadIdx.x < Tokens * panel_rows && token < problem.m && row < problem.n;
  const float token_scale = writes ? problem.x_scales[token] : 0,
              row_scale = problem.row_scales[row];

  row_sums sums[Tokens];
#pragma unroll 1
  for (int first = warp; first < steps; load_from(first += HeldSteps * warps)) {
#pragma unroll
    for (int i = 0; i < HeldSteps; ++i) {
      const int step = first + i * warps;
      if (step >= steps) break;
#pragma unroll
      for (int j = 0; j < Tokens; ++j) {
        // Sound: padded levels are whole steps, aligned to 16 bytes.
        const auto* const words =
            reinterpret_cast<const std::uint32_t*>(levels[j] + std::int64_t{step} * step_columns);
        sums[j].add(held[i], {words[0], words[4], words[8], words[12]});
      }
    }
  }

  __shared__ int warp_sums[max_dot_warps][Tokens * panel_rows];
#pragma unroll
  for (int j = 0; j < Tokens; ++j) {
    const int total = sums[j].warp_total(lane);
    if ((lane & 4) == 0) warp_sums[warp][j * panel_rows + lane % 4 * 4 + lane / 8] = total;
  }
  block_barrier();
  if (!writes) return;
  int total = 0;
  for (int other = 0; other < warps; ++other) total += warp_sums[other][threadIdx.x];
  store_output(problem, token, row, rescaled(static_cast<float>(total), token_scale, row_scale));
}

template <int Tokens, int HeldSteps>
launch_error start_dot(const linear_plan& plan, const linear_problem& problem,
                       const launch_site& site) {
  const std::int64_t token_tiles = divide_up(problem.m, Tokens);
  return launch(dot_product<Tokens, HeldSteps>,
                {divide_up(problem.n, panel_rows) * token_tiles, plan.threads}, site, problem,
                static_cast<unsigned>(token_tiles));
}

}  // namespace spanwise::ternary::detail::gpu
