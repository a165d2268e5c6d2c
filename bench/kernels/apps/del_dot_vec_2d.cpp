// The divergence of a velocity in each zone of a two-dimensional mesh.
#include "bench/kernels/apps/mesh.hpp"

namespace bench::apps_del_dot_vec_2d {

constexpr char name[] = "Apps_DEL_DOT_VEC_2D";

#if BENCH_PROBLEM

problem define(index size) {
  const padded_mesh mesh(square_side(size));
  const index zones = mesh.side * mesh.side, points = mesh.plane;
  return {
      .size = zones,
      .extent = mesh.side,
      .buffers = {input("x", points, coordinates(mesh, 0, 0.2)),
                  input("y", points, coordinates(mesh, 1, 0.1)),
                  input("zones", zones, zone_list(mesh, 2)), input("x_velocity", points, ramp(0.1)),
                  input("y_velocity", points, ramp(0.2)),
                  output("divergence", points, constant(0.0))},
      .bytes_read = 8 * real(zones) + 32 * real((mesh.side + 1) * (mesh.side + 1)),
      .bytes_written = 8 * real(zones),
      .flops = 54 * real(zones)};
}

const registration added = add_kernel(
    name, define,
    {.reps = 100,
     .checksums = {123.78679880012272591, 3634.0671884855511666, 14108.935168767303872}});

#elif BENCH_BASELINE

struct zone_differences {
  BENCH_DEVICE zone_differences(const double* corner, index row) {
    const double f1 = corner[1], f2 = corner[1 + row], f3 = corner[row], f4 = corner[0];
    i = 0.5 * (f1 + f2 - f3 - f4);
    j = 0.5 * (f2 + f3 - f4 - f1);
    sum = f1 + f2 + f3 + f4;
  }

  double i, j, sum;
};

template <class Loops>
rep baseline(pointer_workspace& data) {
  const index side = data.extent(), row = padded_mesh(side).row;
  const index* zones = data.pointer<index>("zones");
  const double *xs = data.pointer("x"), *ys = data.pointer("y");
  const double *us = data.pointer("x_velocity"), *vs = data.pointer("y_velocity");
  double* divergence = data.pointer("divergence");
  const auto body = [=] BENCH_DEVICE(index zone) {
    const index p = zones[zone];
    const zone_differences x(xs + p, row), y(ys + p, row), u(us + p, row), v(vs + p, row);
    const double per_area = 1 / (x.i * y.j - x.j * y.i + 1e-20);
    divergence[p] =
        per_area * (u.i * y.j - u.j * y.i) + per_area * (v.j * x.i - v.i * x.j) + v.sum / y.sum;
  };
  return [body, side] { Loops::for_each(side * side, body); };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

// A field's differences across a zone along the two mesh directions, and its sum over the corners.
struct across_zone {
  across_zone(auto field, index p, index row) {
    const double f1 = field(p + 1), f2 = field(p + 1 + row), f3 = field(p + row), f4 = field(p);
    i = 0.5 * (f1 + f2 - f3 - f4);
    j = 0.5 * (f2 + f3 - f4 - f1);
    sum = f1 + f2 + f3 + f4;
  }

  double i, j, sum;
};

static double jacobian(across_zone a, across_zone b) { return std::fma(a.i, b.j, -a.j * b.i); }

rep prepare(array_workspace& data) {
  const index row = padded_mesh(data.extent()).row;
  const auto divergences = data.part("divergence");
  const sw::index_list zones(data.queue(), data.part<index>("zones"), divergences.size());
  const auto arguments =
      sw::args(sw::overwrite(sw::picked(divergences, zones)), sw::read(data.part("x")),
               sw::read(data.part("y")), sw::read(data.part("x_velocity")),
               sw::read(data.part("y_velocity")));
  return [=, q = data.queue()] {
    sw::launch(q, arguments,
               [row](sw::pick zone, double& divergence, auto xs, auto ys, auto us, auto vs) {
                 const index p = zone.index;
                 const across_zone x(xs, p, row), y(ys, p, row), u(us, p, row), v(vs, p, row);
                 const double flux = jacobian(u, y) + jacobian(x, v), area = jacobian(x, y) + 1e-20;
                 divergence = flux / area + v.sum / y.sum;
               });
  };
}

const registration added =
    add_spanwise(name, "overwrite read picked", {{"default", prepare}, {"graph", prepare}});

#endif

}  // namespace bench::apps_del_dot_vec_2d
