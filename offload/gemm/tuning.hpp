// The portable GEMM's tile shapes. None of them changes a bit of the result.
#pragma once

namespace spanwise::detail::portable_kernels {

struct tuning {
  int team_m, team_n;      ///< Threads.
  int thread_m, thread_n;  ///< Elements of C for each thread.
  int depth;               ///< Values of k in a slab.

  constexpr int tile_m() const { return team_m * thread_m; }
  constexpr int tile_n() const { return team_n * thread_n; }
};

// Unmeasured; chosen from ptxas 12.4's register counts for sm_90. Clang 19 cannot cap a kernel's
// registers, and above 128 only one team of 256 fits a multiprocessor, where three of 128 do.
// 8 x 16 elements for each f32 thread spill.
template <class Real>
constexpr tuning tuning_for() {
  return sizeof(Real) == 4 ? tuning{16, 8, 8, 8, 8} : tuning{16, 16, 8, 8, 4};
}

}  // namespace spanwise::detail::portable_kernels
