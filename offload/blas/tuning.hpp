// The portable GEMM's tile shapes. None of them changes a bit of the result.
#pragma once

namespace spanwise::detail::portable_kernels {

struct tuning {
  int team_m, team_n;      ///< Threads. `team_m` is even.
  int thread_m, thread_n;  ///< Elements of C for each thread.
  int run;                 ///< They come in squares of this side.
  int depth;  ///< Values of k in a slab: the part of A or B that is in scratch at once.

  constexpr int threads() const { return team_m * team_n; }
  constexpr int tile_m() const { return team_m * thread_m; }
  constexpr int tile_n() const { return team_n * thread_n; }
};

// Clang 19 cannot cap a kernel's registers, and above 128 only one team of 256 fits a
// multiprocessor, where two or three of 128 do.
template <class Real>
constexpr tuning tiled_tuning() {
  return {.team_m = 16,
          .team_n = 8,
          .thread_m = 8,
          .thread_n = 8,
          .run = 16 / sizeof(Real),
          .depth = 8};
}

/// Small tiles, so that a small C still reaches every multiprocessor, and deep slabs, so that each
/// has enough loads in flight.
inline constexpr tuning skinny_tuning{
    .team_m = 8, .team_n = 16, .thread_m = 2, .thread_n = 2, .run = 2, .depth = 128};

}  // namespace spanwise::detail::portable_kernels
