// The whole layer for one token, in one launch whose time is mostly latency.
//
// Weights never change, so a block copies all of its own into shared memory while the kernels
// before it still run. When its turn comes it only has to quantise the token, which every block
// does for itself, and multiply. A chain of layers thus keeps the memory busy from end to end.
#pragma once

#include "native/ternary/gpu/block_copy.cuh"
#include "native/ternary/gpu/levels.cuh"
#include "native/ternary/gpu/output.cuh"
#include "native/ternary/gpu/row_sums.cuh"

namespace spanwise::ternary::detail::gpu {

/// How the panels are dealt to the blocks: the first `longer_blocks` get one more.
struct panel_shares {
  int panels, longer_blocks;
};

/// The block writes the token's levels so that each thread's four words are side by side. Returns
/// their scale.
template <class T>
__device__ __forceinline__ float share_levels(const linear_problem& problem, four_rows* levels) {
  const auto* const row = static_cast<const T*>(problem.x);
  const int k = static_cast<int>(problem.k);
  const auto store = [levels](unsigned word, std::uint32_t four) {
    levels[word / 16 * 4 + word % 4].values[word / 4 % 4] = four;
  };
  if constexpr (std::is_same_v<T, std::int8_t>) {
    const float scale = *problem.x_scales;
    for (int chunk = static_cast<int>(threadIdx.x); chunk * 16 < k;
         chunk += static_cast<int>(blockDim.x)) {
      // Sound: padded levels are whole steps, aligned to 16 bytes.
      const auto own = reinterpret_cast<const full_vector<std::uint32_t>*>(row)[chunk];
      for (int i = 0; i < 4; ++i) store(4 * chunk + i, own.values[i]);
    }
    return scale;
  } else {
    return quantise_row<sizeof(T)>(row, k, store);
  }
}

/// k must be positive.
/// Grid: a whole number of blocks for each multiprocessor, each with a run of panels.
/// Memory: one contiguous copy of the block's codes into shared memory.
/// Precision: exact int32 sums, then one division and one product in f32.
template <class T>
__global__ void __launch_bounds__(token_threads)
    token_product(linear_problem problem, panel_shares shares) {
  const unsigned threads = blockDim.x;
  __builtin_assume(threads == token_threads);
  admit_next_kernel();
  const int thread = static_cast<int>(threadIdx.x), lane = thread % warp_size;
  const int block = static_cast<int>(blockIdx.x);
  const int first_panel = block * shares.panels + min(block, shares.longer_blocks);
  const int panels = shares.panels + (block < shares.longer_blocks ? 1 : 0);
  const int steps = static_cast<int>(divide_up(problem.k, step_columns));

  // The block's steps follow each other in memory, panel after panel. Each warp takes a run.
  extern __shared__ four_rows token_memory[];
  four_rows* const levels = token_memory;
  four_rows* const codes = token_memory + padded_columns(problem.k) / 16;
  // Sound: the codes are an aligned array, and each panel is whole vectors.
  const block_copy weights(
      codes,
      reinterpret_cast<const four_rows*>(problem.codes + first_panel * padded_columns(problem.k)),
      panels * steps * warp_size);
  const int begin = panels * steps * (thread / warp_size) / (token_threads / warp_size);
  const int end = panels * steps * (thread / warp_size + 1) / (token_threads / warp_size);

  __shared__ int sums[token_threads];
  const std::int64_t row = std::int64_t{first_panel} * panel_rows + thread;
  const bool writes = thread < panels * panel_rows && row < problem.n;
  const float row_scale = writes ? problem.row_scales[row] : 0;
  sums[thread] = 0;
  int panel = begin / steps, step_in_panel = begin % steps;
  compute_now(panel);
  compute_now(step_in_panel);

  wait_for_earlier_kernels();
  const float scale = share_levels<T>(problem, levels);
  weights.finish();

#pragma unroll 1
  for (int step = begin; step < end; ++panel, step_in_panel = 0) {
    const four_rows* own_levels = levels + (step_in_panel * (step_columns / 16) + lane / 4);
    const int stop = min(end, step + steps - step_in_panel);
    row_sums own;
#pragma unroll 2
    for (; step < stop; ++step, own_levels += step_columns / 16) {
      const four_rows words = *own_levels, rows = codes[step * warp_size + lane];
      own.add(rows, words.values);
    }
    const int total = own.warp_total(lane);
    if ((lane & 4) == 0) atomicAdd(&sums[panel * panel_rows + lane % 4 * 4 + lane / 8], total);
  }
  block_barrier();
  if (writes)
    store_output(problem, 0, row, rescaled(static_cast<float>(sums[thread]), scale, row_scale));
}

template <class T>
launch_error start_token(const linear_plan& plan, const linear_problem& problem,
                         const launch_site& site) {
  const auto panels = static_cast<int>(divide_up(problem.n, panel_rows));
  if (const launch_error error = allow_shared_bytes(token_product<T>, plan.shared_bytes))
    return error;
  return launch(token_product<T>, {plan.blocks, token_threads, plan.shared_bytes}, site, problem,
                panel_shares{panels / plan.blocks, panels % plan.blocks});
}

}  // namespace spanwise::ternary::detail::gpu
