#include <spanwise/launch_teams.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::mass3dea {
namespace {

using namespace mass_constants;

// The entry for the unknowns (a, b, c) and (a2, b2, c2), each given as one number.
double entry(int row, int column, auto basis, auto weights) {
  const int a = row % dofs, b = row / dofs % dofs, c = row / dofs / dofs;
  const int a2 = column % dofs, b2 = column / dofs % dofs, c2 = column / dofs / dofs;
  double sum = 0;
#pragma GCC unroll 1  // Unrolled, it would keep all the weights in registers.
  for (int r = 0; r < points; ++r) {
    for (int q = 0; q < points; ++q) {
      const double in_plane = basis(c, r) * basis(c2, r) * (basis(b, q) * basis(b2, q));
      for (int p = 0; p < points; ++p)
        sum = std::fma(in_plane * (basis(a, p) * basis(a2, p)), weights(r, q, p), sum);
    }
  }
  return sum;
}

rep prepare(array_workspace& data) {
  const auto body = [](auto& team, index, auto matrix, auto all_basis, auto own_weights, auto basis,
                       auto weights) {
    const auto stage = [&team](auto to, auto from) {
      team.phase(sw::args(sw::overwrite(sw::elements(to.flat())), sw::read(from)),
                 [](index i, double& staged, auto given) { staged = given(i); });
    };
    stage(basis, all_basis);
    stage(weights, own_weights);
    team.phase(sw::args(sw::overwrite(sw::slices<1>(matrix.reshaped(element_dofs, element_dofs))),
                        sw::read(basis), sw::read(weights)),
               [](index row, auto entries, auto b, auto w) {
                 for (int column = 0; column < element_dofs; ++column)
                   entries(column) = entry(static_cast<int>(row), column, b, w);
               });
  };
  return [body, q = data.queue(), mass = data.part("mass"), basis = data.part("basis"),
          weights = data.part("weights")] {
    sw::launch_teams(q, sw::threads<element_dofs>,
                     sw::args(sw::overwrite(sw::chunks(mass, index{element_dofs} * element_dofs)),
                              sw::read(basis), sw::read(sw::chunks(weights, element_points)),
                              sw::scratch<double, dofs, points>(),
                              sw::scratch<double, points, points, points>()),
                     body);
  };
}

const registration added({spanwise_variant("Apps_MASS3DEA", prepare,
                                           {"overwrite", "read", "chunks", "slices", "elements",
                                            "teams", "scratch"})});

}  // namespace
}  // namespace bench::kernels::mass3dea
