#include <spanwise/scatter_plan.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::nodal_accumulation_3d {
namespace {

constexpr int corners = 8;

rep prepare(array_workspace& data) {
  const padded_mesh mesh(data.extent());
  const auto nodal = data.part("nodal"), zonal = data.part("zonal");
  const sw::index_list zones(data.queue(), data.part<index>("zones"), zonal.size());
  index offsets[corners];
  for (int corner = 0; corner < corners; ++corner) offsets[corner] = mesh.corner(corner);
  const sw::scatter_plan<corners> to_corners(data.queue(), zones, offsets, nodal.size());

  return [=, q = data.queue()] {
    sw::launch(q, sw::args(sw::add_into(nodal, to_corners), sw::read(sw::picked(zonal, zones))),
               [](sw::pick, auto& x, double volume) {
                 for (int corner = 0; corner < corners; ++corner) x.add(corner, 0.125 * volume);
               });
  };
}

rep prepare_unordered(array_workspace& data) {
  const padded_mesh mesh(data.extent());
  const auto nodal = data.part("nodal"), zonal = data.part("zonal");
  const sw::index_list zones(data.queue(), data.part<index>("zones"), zonal.size());

  return [=, q = data.queue()] {
    sw::launch(q, sw::args(sw::add_into(nodal, sw::unordered), sw::read(sw::picked(zonal, zones))),
               [mesh](sw::pick zone, auto x, double volume) {
                 for (int corner = 0; corner < corners; ++corner)
                   x.add(zone.index + mesh.corner(corner), 0.125 * volume);
               });
  };
}

const registration added(
    {spanwise_variant("Apps_NODAL_ACCUMULATION_3D", prepare, {"add_into", "read", "picked"}),
     spanwise_variant("Apps_NODAL_ACCUMULATION_3D", prepare_unordered, {}, "unordered")});

}  // namespace
}  // namespace bench::kernels::nodal_accumulation_3d
