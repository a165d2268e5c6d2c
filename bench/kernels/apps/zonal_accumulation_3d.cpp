// The mean over each zone's eight corners.
#include "bench/kernels/apps/mesh.hpp"

namespace bench::apps_zonal_accumulation_3d {

constexpr char name[] = "Apps_ZONAL_ACCUMULATION_3D";

#if BENCH_PROBLEM

problem define(index size) {
  const padded_mesh mesh(cube_side(size));
  const double zones = real(mesh.zones());
  return {.size = mesh.zones(),
          .extent = mesh.side,
          .buffers = {input("nodal", mesh.node_array_length(), constant(1.0)),
                      output("zonal", mesh.zone_array_length(), constant(0.0)),
                      input("zones", mesh.zones(), zone_list(mesh, 3))},
          .bytes_read = 8 * (zones + cubed(mesh.side + 1)),
          .bytes_written = 8 * zones,
          .flops = 8 * zones,
          .checksum_scale = per_size(0.001, mesh.zones())};
}

const registration added = add_kernel(
    name, define,
    {.reps = 100,
     .checksums = {1134.0536437969897325, 1136.6095986903375891, 1136.6200922281473582}});

#elif BENCH_BASELINE

template <class Loops>
rep baseline(pointer_workspace& data) {
  const padded_mesh mesh(data.extent());
  const index* zones = data.pointer<index>("zones");
  const double* nodal = data.pointer("nodal");
  double* zonal = data.pointer("zonal");
  const auto body = [=] BENCH_DEVICE(index zone) {
    const index p = zones[zone];
    double sum = nodal[p];
    for (int corner = 1; corner < 8; ++corner) sum += nodal[p + mesh.corner(corner)];
    zonal[p] = 0.125 * sum;
  };
  return [body, mesh] { Loops::for_each(mesh.zones(), body); };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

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

const registration added =
    add_spanwise(name, "overwrite read picked", {{"default", prepare}, {"graph", prepare}});

#endif

}  // namespace bench::apps_zonal_accumulation_3d
