// The volume of each hexahedral zone.
#include "bench/kernels/apps/mesh.hpp"

namespace bench::apps_vol3d {

constexpr char name[] = "Apps_VOL3D";

#if BENCH_PROBLEM

problem define(index size) {
  const padded_mesh mesh(cube_side(size));
  const index points = mesh.node_array_length();
  const double cells = real(mesh.zone_array_length() - mesh.corner(7));
  return {.size = mesh.zones(),
          .extent = mesh.side,
          .buffers = {input("x", points, coordinates(mesh, 0, 0.3)),
                      input("y", points, coordinates(mesh, 1, 0.2)),
                      input("z", points, coordinates(mesh, 2, 0.1)),
                      output("volume", points, constant(0.0))},
          .bytes_read = 24 * real(mesh.zone_array_length()),
          .bytes_written = 8 * cells,
          .flops = 72 * cells,
          .iterations = cells,
          .checksum_scale = per_size(0.001, mesh.zones()),
          // A padding cell spans the mesh along two axes, and its terms cancel.
          .magnitude = 0.006 * real(mesh.plane)};
}

const registration added = add_kernel(
    name, define,
    {.reps = 100,
     .checksums = {1.0514201593942071472, 0.086961157672040121111, 0.023293026906760960040},
     .checksum_tolerance = 1e-10});

#elif BENCH_BASELINE

BENCH_DEVICE inline double triple_product(const double (&a)[3], const double (&b)[3],
                                          const double (&c)[3]) {
  return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
         a[2] * (b[0] * c[1] - b[1] * c[0]);
}

template <class Loops>
rep baseline(pointer_workspace& data) {
  const padded_mesh mesh(data.extent());
  const double *x = data.pointer("x"), *y = data.pointer("y"), *z = data.pointer("z");
  double* volume = data.pointer("volume");
  const auto body = [=] BENCH_DEVICE(index cell) {
    const index p = cell + mesh.corner(7);
    const double* axes[3] = {x + p, y + p, z + p};
    double r71[3], r72[3], r74[3], r30[3], r50[3], r60[3], first[3], second[3], third[3];
    for (int axis = 0; axis < 3; ++axis) {
      const double* r = axes[axis];
      r71[axis] = r[mesh.corner(7)] - r[mesh.corner(1)];
      r72[axis] = r[mesh.corner(7)] - r[mesh.corner(2)];
      r74[axis] = r[mesh.corner(7)] - r[mesh.corner(4)];
      r30[axis] = r[mesh.corner(3)] - r[0];
      r50[axis] = r[mesh.corner(5)] - r[0];
      r60[axis] = r[mesh.corner(6)] - r[0];
      first[axis] = r71[axis] + r60[axis];
      second[axis] = r72[axis] + r50[axis];
      third[axis] = r74[axis] + r30[axis];
    }
    volume[p] = (triple_product(first, r72, r30) + triple_product(second, r74, r60) +
                 triple_product(third, r74, r60) + triple_product(third, r71, r50)) *
                (1.0 / 12);
  };
  return [body, n = mesh.zone_array_length() - mesh.corner(7)] { Loops::for_each(n, body); };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

struct vector {
  double x, y, z;
};

static vector operator+(vector a, vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
static vector operator-(vector a, vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }

static vector cross(vector a, vector b) {
  return {std::fma(a.y, b.z, -a.z * b.y), std::fma(a.z, b.x, -a.x * b.z),
          std::fma(a.x, b.y, -a.y * b.x)};
}

static double triple(vector a, vector b, vector c) {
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

const registration added =
    add_spanwise(name, "overwrite read elements", {{"default", prepare}, {"graph", prepare}});

#endif

}  // namespace bench::apps_vol3d
