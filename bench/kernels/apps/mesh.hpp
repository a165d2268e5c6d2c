// The mesh of the Apps kernels that loop over zones.
#pragma once

#include "bench/kernels/sections.hpp"

namespace bench {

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

#if BENCH_PROBLEM

inline double cubed(index side) { return real(side * side * side); }

/// The flat indices of the zones that are not padding, ascending.
inline filler<index> zone_list(padded_mesh mesh, int dimensions) {
  const index first = 2 * mesh.corner(dimensions == 2 ? 3 : 7);
  return tabulate([mesh, first](index zone) {
    const index line = zone / mesh.side;
    return first + zone % mesh.side + line % mesh.side * mesh.row + line / mesh.side * mesh.plane;
  });
}

/// The coordinate along `axis` of every point.
inline filler<double> coordinates(padded_mesh mesh, int axis, double spacing) {
  const index stride = mesh.corner(1 << axis);
  return tabulate([=](index point) { return real(point / stride % mesh.row) * spacing; });
}

#endif

}  // namespace bench
