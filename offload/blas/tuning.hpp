// The portable GEMM's tile shapes. None of them changes a bit of the result.
#pragma once

namespace spanwise::detail::portable_kernels {

struct tuning {
  int team_m, team_n;      ///< Threads. `team_m` is a multiple of `sharers`.
  int thread_m, thread_n;  ///< Elements of C for each thread.
  int run;                 ///< They come in squares of this side.
  int depth;  ///< Values of k in a slab: the part of A or B that is in scratch at once.
  /// So many threads in a row have the same columns. With 4, they lie as the matrix units want.
  int sharers = 2;

  constexpr int threads() const { return team_m * team_n; }
  constexpr int tile_m() const { return team_m * thread_m; }
  constexpr int tile_n() const { return team_n * thread_n; }
};

// Above 128 registers only one team of 256 fits a multiprocessor, where two or three of 128 do. But
// at the matrix units' speed, tiles of 128 x 64 would need all the bandwidth of the L2 cache.
template <class Real>
constexpr tuning tiled_tuning() {
  constexpr bool is_double = sizeof(Real) == 8;
  return {.team_m = 16,
          .team_n = is_double ? 16 : 8,
          .thread_m = 8,
          .thread_n = 8,
          .run = 16 / sizeof(Real),
          .depth = 8,
          .sharers = is_double ? 4 : 2};
}

/// Small tiles, so that a small C still reaches every multiprocessor, and deep slabs, so that each
/// has enough loads in flight.
inline constexpr tuning skinny_tuning{
    .team_m = 8, .team_n = 16, .thread_m = 2, .thread_n = 2, .run = 2, .depth = 128};

}  // namespace spanwise::detail::portable_kernels
