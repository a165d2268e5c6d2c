#include <spanwise/launch.hpp>
#include <spanwise/lists.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::matvec_3d_stencil {
namespace {

rep prepare(array_workspace& data) {
  const padded_mesh mesh(data.extent());
  const auto xs = data.part("x"), ys = data.part("y");
  const auto diagonals = data.part("matrix").reshaped(stencil_diagonals, ys.size());
  const sw::index_list zones(data.queue(), data.part<index>("zones"), ys.size());
  return [=, q = data.queue()] {
    sw::launch(q, sw::args(sw::overwrite(sw::picked(ys, zones)), sw::read(diagonals), sw::read(xs)),
               [mesh](sw::pick zone, double& y, auto m, auto x) {
                 const index p = zone.index;
                 y = 0;
                 for (int t = 0; t < stencil_diagonals; ++t)
                   y = std::fma(m(t, p), x(p + mesh.neighbour(t)), y);
                 // The matrix is symmetric, so the upper diagonals are the neighbours' lower ones.
                 for (int t = stencil_diagonals; t < 27; ++t) {
                   const index neighbour = p + mesh.neighbour(t);
                   y = std::fma(m(26 - t, neighbour), x(neighbour), y);
                 }
               });
  };
}

const registration added({spanwise_variant("Apps_MATVEC_3D_STENCIL", prepare,
                                           {"overwrite", "read", "picked"})});

}  // namespace
}  // namespace bench::kernels::matvec_3d_stencil
