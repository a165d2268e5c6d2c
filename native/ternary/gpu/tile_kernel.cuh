// The product for many tokens on NVIDIA's tensor cores.
//
// A block of four warps owns 128 rows of weights and a tile of tokens, and steps through the
// columns with a ring of asynchronous copies. Weights stay packed until they are in registers.
// Blocks share a multiprocessor, so that one's start and stores hide behind another's products.
#pragma once

#include "native/ternary/gpu/tile_epilogue.cuh"
#include "native/ternary/gpu/tile_loaders.cuh"

namespace spanwise::ternary::detail::gpu {

template <class Math, class Loader>
__device__ __forceinline__ void multiply_tile(const linear_problem& problem,
                                              const typename Loader::descriptor& levels,
                                              unsigned row_tiles) {
  constexpr int stages = Loader::stages;
  // The swizzle repeats every 1024 bytes.
  extern __shared__ __align__(1024) std::byte tile_memory[];
  // Sound: the launch asks for this struct's size, and nothing else uses the memory.
  auto& shared = *reinterpret_cast<typename Loader::shared_storage*>(tile_memory);
  // The shuffle tells the compiler that the value is the same in all lanes.
  const tile_place tile{std::int64_t{blockIdx.x % row_tiles} * tile_rows,
                        std::int64_t{blockIdx.x / row_tiles} * Math::tokens,
                        padded_columns(problem.k),
                        __shfl_sync(~0U, static_cast<int>(threadIdx.x / warp_size), 0)};
  const Loader loader(problem, levels, tile, shared);

  wait_for_earlier_kernels();
#pragma unroll 1
  for (int stage = 0; stage < stages - 1; ++stage) loader.start(stage * step_columns, stage);
  const bool scales_are_usual = share_scales(problem, tile.first_token, shared.scales);

  Math math;
  const unsigned lane = threadIdx.x % warp_size;
  int stage = 0, previous = stages - 1;
  unsigned lap = 0;
  int column = 0;
  // If the loop could be skipped, ptxas would wait after every wgmma.
#pragma unroll 1
  do {
    loader.wait(stage, lap);
    const auto* const own =
        &shared.codes[stage][2 * tile.warp + lane / 16][lane % 4 * 4 + lane / 4 % 4];
    const full_vector<std::uint32_t> first = own[0], second = own[16];
    const unsigned own_levels = address_of(shared.levels[stage]);
    math.start(weight_fragments(first), own_levels, 0);
    math.wait_for_earlier_groups();
    math.start(weight_fragments(second), own_levels, 1);
    loader.wait_for_readers();
    loader.start(column + (stages - 1) * step_columns, previous);
    math.wait_for_earlier_groups();
    previous = stage;
    if (++stage == stages) {
      stage = 0;
      lap ^= 1;
    }
    column += step_columns;
  } while (column < static_cast<int>(tile.columns));
  math.finish();
  store_tile<Math::tokens>(problem, math.sums, shared.scales, scales_are_usual, tile.first_token,
                           tile.first_row);
}

/// Grid: a block for each 128 rows and tile of tokens.
/// Memory: codes and swizzled levels pass through a ring of stages in shared memory.
/// Precision: exact int32 sums, then one division and one product in f32.
template <class Math, class Loader, int Blocks>
__global__ void __launch_bounds__(tile_threads, Blocks)
    tile_product(const __grid_constant__ linear_problem problem,
                 const __grid_constant__ typename Loader::descriptor levels, unsigned row_tiles) {
  if constexpr (Math::is_compiled) {
    multiply_tile<Math, Loader>(problem, levels, row_tiles);
  } else {
    __trap();
  }
}

/// k must be positive. `Blocks` should fit a multiprocessor together.
template <class Math, class Loader, int Blocks>
launch_error start_tiles(const linear_problem& problem, const launch_site& site) {
  typename Loader::descriptor levels{};
  if (const launch_error error = Loader::describe(levels, problem)) return error;
  const auto kernel = tile_product<Math, Loader, Blocks>;
  constexpr std::size_t shared_bytes = sizeof(typename Loader::shared_storage);
  if (const launch_error error = allow_shared_bytes(kernel, shared_bytes)) return error;
  const std::int64_t row_tiles = divide_up(problem.n, tile_rows);
  return launch(kernel,
                {row_tiles * divide_up(problem.m, Math::tokens), tile_threads, shared_bytes}, site,
                problem, levels, static_cast<unsigned>(row_tiles));
}

}  // namespace spanwise::ternary::detail::gpu
