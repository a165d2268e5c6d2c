#include <spanwise/launch.hpp>
#include <spanwise/lists.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::zonal_accumulation_3d {
namespace {

rep prepare(array_workspace& data) {
  const padded_mesh mesh(data.extent());
  const auto zonal = data.part("zonal");
  const sw::index_list zones(data.queue(), data.part<index>("zones"), zonal.size());
  return [=, q = data.queue(), nodal = data.part("nodal")] {
    sw::launch(q, sw::args(sw::overwrite(sw::picked(zonal, zones)), sw::read(nodal)),
               [mesh](sw::pick zone, double& mean, auto x) {
                 double sum = x(zone.index);
                 for (int corner = 1; corner < 8; ++corner)
                   sum += x(zone.index + mesh.corner(corner));
                 mean = 0.125 * sum;
               });
  };
}

const registration added({spanwise_variant("Apps_ZONAL_ACCUMULATION_3D", prepare,
                                           {"overwrite", "read", "picked"}),
                          graph_variant("Apps_ZONAL_ACCUMULATION_3D", prepare)});

}  // namespace
}  // namespace bench::kernels::zonal_accumulation_3d
