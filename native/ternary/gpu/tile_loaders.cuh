// The two ways in which a tile kernel's ring of stages is filled. Each warp loads its own two
// panels of weights and a share of the levels. What lies past an edge is never stored.
#pragma once

#include "native/gpu/nvidia/tma.cuh"
#include "native/ternary/gpu/tensor_cores.cuh"

namespace spanwise::ternary::detail::gpu {

inline constexpr int tile_warps = 4, tile_threads = tile_warps * warp_size;
inline constexpr int tile_rows = tile_warps * 2 * panel_rows;
inline constexpr int panel_step_bytes = panel_rows * step_columns / 4;

template <int Tokens, int Stages>
struct tile_storage {
  std::byte levels[Stages][Tokens * step_columns];
  full_vector<std::uint32_t> codes[Stages][2 * tile_warps][warp_size];
  float2 scales[Tokens];
  std::uint64_t barriers[Stages];
};

/// What a warp knows of its block's tile.
struct tile_place {
  std::int64_t first_row, first_token, columns;
  int warp;

  __device__ std::int64_t first_panel() const {
    return first_row / panel_rows + std::int64_t{2} * warp;
  }
  __device__ int panels_present(const linear_problem& problem) const {
    const std::int64_t rows = problem.n - first_panel() * panel_rows;
    return rows > panel_rows ? 2 : rows > 0 ? 1 : 0;
  }
};

/// cp.async, from sm_80 on: every thread copies 16 bytes at a time.
template <int Tokens, int Stages>
class thread_loader {
 public:
  using shared_storage = tile_storage<Tokens, Stages>;
  static constexpr int stages = Stages;
  struct descriptor {};
  static launch_error describe(descriptor&, const linear_problem&) { return nullptr; }

  __device__ thread_loader(const linear_problem& problem, const descriptor&, const tile_place& tile,
                           shared_storage& shared)
      : shared_(shared),
        codes_(problem.codes + tile.first_panel() * tile.columns +
               std::size_t{threadIdx.x % warp_size} * 4),
        levels_(static_cast<const std::int8_t*>(problem.x) +
                (tile.first_token + threadIdx.x / chunks) * problem.x_stride +
                std::size_t{threadIdx.x % chunks} * 16),
        columns_(tile.columns),
        x_stride_(problem.x_stride),
        panels_(tile.panels_present(problem)),
        tokens_left_(static_cast<int>(min(problem.m - tile.first_token, std::int64_t{Tokens}) -
                                      threadIdx.x / chunks)) {}

  __device__ __forceinline__ void start(int column, int stage) const {
    if (column < columns_) {
      const unsigned thread = threadIdx.x;
#pragma unroll
      for (int i = 0; i < 2; ++i)
        if (i < panels_)
          start_copy_of_16(&shared_.codes[stage][thread / warp_size * 2 + i][thread % warp_size],
                           codes_ + i * columns_ + column);
      std::byte* const to = shared_.levels[stage] + swizzled(thread / chunks, thread % chunks);
#pragma unroll
      for (int token = 0; token < Tokens; token += tile_threads / chunks)
        if (token < tokens_left_)
          start_copy_of_16(to + std::int64_t{token} * step_columns,
                           levels_ + token * x_stride_ + column);
    }
    asm volatile("cp.async.commit_group;" ::: "memory");
  }

  /// For the oldest stage.
  __device__ void wait(int /*stage*/, unsigned /*lap*/) const {
    asm volatile("cp.async.wait_group %0;" ::"n"(Stages - 2) : "memory");
    block_barrier();
  }

  /// `wait` has already shown that every warp has left the stage before.
  __device__ void wait_for_readers() const {}

 private:
  static constexpr int chunks = step_columns / 16;

  shared_storage& shared_;
  const std::uint32_t* codes_;
  const std::int8_t* levels_;
  std::int64_t columns_, x_stride_;
  int panels_, tokens_left_;
};

/// TMA, on Hopper: one thread of each warp starts three copies.
template <int Tokens, int Stages>
class tma_loader {
 public:
  using shared_storage = tile_storage<Tokens, Stages>;
  using descriptor = CUtensorMap;
  static constexpr int stages = Stages;

  /// Pairs of levels pass for the map's 16-bit elements.
  static launch_error describe(descriptor& map, const linear_problem& problem) {
    return make_tensor_map(
        map, {problem.x, padded_columns(problem.k) / 2, problem.m, 1, problem.x_stride / 2, 0},
        own_tokens);
  }

  /// The whole block constructs one, and synchronises.
  __device__ tma_loader(const linear_problem& problem, const descriptor& map,
                        const tile_place& tile, shared_storage& shared)
      : shared_(shared),
        map_(map),
        codes_(problem.codes + tile.first_panel() * tile.columns),
        columns_(static_cast<int>(tile.columns)),
        panels_(tile.panels_present(problem)),
        warp_(tile.warp),
        token_(static_cast<int>(tile.first_token) + tile.warp * own_tokens) {
    if (threadIdx.x == 0) {
      prefetch_map(map);
      for (int stage = 0; stage < Stages; ++stage) initialise_barrier(barrier(stage), tile_warps);
      fence_for_tma();
    }
    block_barrier();
  }

  __device__ __forceinline__ void start(int column, int stage) const {
    if (column >= columns_ || !is_elected_lane()) return;
    arrive_expecting(barrier(stage), own_tokens * step_columns + panels_ * panel_step_bytes);
    load_box<1>(address_of(shared_.levels[stage]) + warp_ * own_tokens * step_columns, map_,
                {column / 2, token_, 0}, barrier(stage));
#pragma unroll
    for (int i = 0; i < 2; ++i)
      if (i < panels_)
        start_bulk_copy(shared_.codes[stage][2 * warp_ + i], codes_ + (i * columns_ + column),
                        panel_step_bytes, barrier(stage));
  }

  __device__ void wait(int stage, unsigned lap) const { wait_for_phase(barrier(stage), lap); }
  __device__ void wait_for_readers() const { block_barrier(); }

 private:
  static constexpr int own_tokens = Tokens / tile_warps;

  __device__ shared_address barrier(unsigned stage) const {
    return address_of(&shared_.barriers[stage]);
  }

  shared_storage& shared_;
  const descriptor& map_;
  const std::uint32_t* codes_;
  int columns_, panels_, warp_, token_;
};

}  // namespace spanwise::ternary::detail::gpu
