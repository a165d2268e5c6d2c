// The scalars, fixed extents and meshes that every variant of a kernel shares.
#pragma once

#include <cstdint>

#include "bench/suite/index.hpp"

namespace bench {

/// The two values that RAJAPerf gives its scalars in turn.
inline constexpr double large_scalar = 0.2 * 1.1 / 1.12345;
inline constexpr double small_scalar = 0.1 * 1.1 / 1.12345;

namespace energy_constants {
inline constexpr double density = small_scalar;
inline constexpr double e_cut = large_scalar, e_min = small_scalar, q_cut = large_scalar;
inline constexpr double least_square = 1.111111e-37, least_root = 3.333333e-19;
}  // namespace energy_constants

namespace pressure_constants {
inline constexpr double gamma = small_scalar;
inline constexpr double p_cut = large_scalar, p_min = small_scalar, v_max = large_scalar;
}  // namespace pressure_constants

namespace hydro_constants {
inline constexpr double q = small_scalar, r = large_scalar, t = small_scalar;
inline constexpr index padding = 12;
}  // namespace hydro_constants

namespace ltimes_constants {
inline constexpr index directions = 64, groups = 32, moments = 25;
}

/// Along each axis of a finite element.
namespace mass_constants {
inline constexpr int dofs = 4, points = 5;
inline constexpr int element_dofs = dofs * dofs * dofs, element_points = points * points * points;
}  // namespace mass_constants

inline constexpr double polybench_gemm_alpha = 0.62;
constexpr index polybench_gemm_depth(index side) { return 6 * side / 5; }

inline constexpr int jacobi_steps = 40, heat_steps = 20;
inline constexpr int histogram_bins = 10;
inline constexpr int mat_mat_tile = 16;
inline constexpr int stencil_diagonals = 14;

struct fir_filter {
  static constexpr int length = 16;
  double taps[length] = {3, -1, -1, -1, -1, 3, -1, -1, -1, -1, 3, -1, -1, -1, -1, 3};
};

/// A square or cube of zones with two layers of padding. Point (i, j, k) has the flat index
/// i + j * row + k * plane, and a zone has the index of its lowest corner.
struct padded_mesh {
  constexpr explicit padded_mesh(index zones_a_side)
      : side(zones_a_side), row(side + 4), plane(row * row) {}

  /// The offset of a zone's corner: bit 0 of `number` steps along i, bit 1 along j, bit 2 along k.
  constexpr index corner(int number) const {
    return (number & 1) + (number >> 1 & 1) * row + (number >> 2) * plane;
  }

  /// The offset of one of a point's 27 neighbours, numbered with i varying fastest.
  constexpr index neighbour(int number) const {
    return (number % 3 - 1) + (number / 3 % 3 - 1) * row + (number / 9 - 1) * plane;
  }

  constexpr index zones() const { return side * side * side; }
  constexpr index node_array_length() const { return plane * row; }
  constexpr index zone_array_length() const { return (side + 2) * corner(7) + 1; }

  index side, row, plane;
};

/// What Runtime_ALLOCATE verifies.
inline bool is_usable_allocation(const void* memory) {
  // Only the address's low bits are read.
  return memory != nullptr && reinterpret_cast<std::uintptr_t>(memory) % 256 == 0;
}

}  // namespace bench
