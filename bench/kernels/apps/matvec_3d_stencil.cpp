#include <array>

#include <spanwise/launch.hpp>
#include <spanwise/lists.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::matvec_3d_stencil {
namespace {

constexpr int neighbours = 27;

rep prepare(array_workspace& data) {
  const padded_mesh mesh(data.extent());
  const auto xs = data.part("x"), ys = data.part("y");
  const auto diagonals = data.part("matrix").reshaped(stencil_diagonals, ys.size());
  const sw::index_list zones(data.queue(), data.part<index>("zones"), ys.size());
  std::array<index, neighbours> offsets{};
  for (int t = 0; t < neighbours; ++t) offsets[t] = mesh.neighbour(t);

  return [=, q = data.queue()] {
    sw::launch(q, sw::args(sw::overwrite(sw::picked(ys, zones)), sw::read(diagonals), sw::read(xs)),
               [offsets](sw::pick zone, double& y, auto m, auto x) {
                 const index p = zone.index;
                 y = 0;
                 for (int t = 0; t < stencil_diagonals; ++t)
                   y = std::fma(m(t, p), x(p + offsets[t]), y);
                 // The matrix is symmetric, so the upper diagonals are the neighbours' lower ones.
                 for (int t = stencil_diagonals; t < neighbours; ++t) {
                   const index neighbour = p + offsets[t];
                   y = std::fma(m(neighbours - 1 - t, neighbour), x(neighbour), y);
                 }
               });
  };
}

const registration added({spanwise_variant("Apps_MATVEC_3D_STENCIL", prepare,
                                           {"overwrite", "read", "picked"}),
                          graph_variant("Apps_MATVEC_3D_STENCIL", prepare)});

}  // namespace
}  // namespace bench::kernels::matvec_3d_stencil
