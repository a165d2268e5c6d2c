// What the variants of the groups Particles and Math must agree on.
#pragma once

#include "bench/suite/problem.hpp"

namespace bench {

/// The nodes along each side of DEPOSIT's grid, which has about 16 particles in a cell.
index deposit_nodes(index particles);

/// A function is called once for each element, which memory limits, or this often, at arguments
/// `math_step` apart, which arithmetic limits.
inline constexpr int many_math_calls = 32;
inline constexpr double math_step = 0x1p-6;

inline bool has_many_calls(const problem& definition) {
  return definition.iterations > static_cast<double>(definition.size);
}

}  // namespace bench
