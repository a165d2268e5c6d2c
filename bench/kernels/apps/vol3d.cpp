#include <spanwise/launch.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::vol3d {
namespace {

struct vector {
  double x, y, z;
};

vector operator+(vector a, vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
vector operator-(vector a, vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }

vector cross(vector a, vector b) {
  return {std::fma(a.y, b.z, -a.z * b.y), std::fma(a.z, b.x, -a.x * b.z),
          std::fma(a.x, b.y, -a.y * b.x)};
}

double triple(vector a, vector b, vector c) {
  const vector normal = cross(b, c);
  return std::fma(a.z, normal.z, std::fma(a.x, normal.x, a.y * normal.y));
}

rep prepare(array_workspace& data) {
  const padded_mesh mesh(data.extent());
  const index first = mesh.corner(7);
  const auto volumes = data.part("volume").part({first, mesh.zone_array_length()});
  return [=, q = data.queue(), xs = data.part("x"), ys = data.part("y"), zs = data.part("z")] {
    sw::launch(
        q, sw::args(sw::overwrite(sw::elements(volumes)), sw::read(xs), sw::read(ys), sw::read(zs)),
        [mesh, first](index cell, double& volume, auto x, auto y, auto z) {
          const auto r = [&](int corner) {
            const index p = first + cell + mesh.corner(corner);
            return vector{x(p), y(p), z(p)};
          };
          const vector r71 = r(7) - r(1), r72 = r(7) - r(2), r74 = r(7) - r(4);
          const vector r30 = r(3) - r(0), r50 = r(5) - r(0), r60 = r(6) - r(0);
          volume = (triple(r71 + r60, r72, r30) + triple(r72 + r50, r74, r60) +
                    triple(r74 + r30, r74, r60) + triple(r74 + r30, r71, r50)) *
                   (1.0 / 12);
        });
  };
}

const registration added({spanwise_variant("Apps_VOL3D", prepare,
                                           {"overwrite", "read", "elements"}),
                          graph_variant("Apps_VOL3D", prepare)});

}  // namespace
}  // namespace bench::kernels::vol3d
