// The finite element of MASS3DEA and MASS3DPA.
#pragma once

#include "bench/kernels/sections.hpp"

namespace bench::mass_element {

/// Degrees of freedom and quadrature points, along each axis and in all.
inline constexpr int dofs = 4, points = 5;
inline constexpr int element_dofs = dofs * dofs * dofs, element_points = points * points * points;

struct mass_operands {
  index elements;
  const double *basis, *weights;
};

}  // namespace bench::mass_element
