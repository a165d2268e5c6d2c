// The Apps kernels on padded meshes.
#pragma once

#include "bench/baselines/loops.hpp"

namespace bench::baseline {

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
rep del_dot_vec_2d(pointer_workspace& data) {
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

template <class Loops>
rep matvec_3d_stencil(pointer_workspace& data) {
  const padded_mesh mesh(data.extent());
  const index length = mesh.zone_array_length();
  const index* zones = data.pointer<index>("zones");
  const double *matrix = data.pointer("matrix"), *x = data.pointer("x");
  double* y = data.pointer("y");
  const auto body = [=] BENCH_DEVICE(index zone) {
    const index p = zones[zone];
    double sum = 0;
    BENCH_UNROLL(27)
    for (int t = 0; t < 27; ++t) {
      const index neighbour = p + mesh.neighbour(t);
      sum += matrix[t < stencil_diagonals ? t * length + p : (26 - t) * length + neighbour] *
             x[neighbour];
    }
    y[p] = sum;
  };
  return [body, mesh] { Loops::for_each(mesh.zones(), body); };
}

template <class Loops>
rep nodal_accumulation_3d(pointer_workspace& data) {
  const padded_mesh mesh(data.extent());
  const index* zones = data.pointer<index>("zones");
  const double* zonal = data.pointer("zonal");
  double* nodal = data.pointer("nodal");
  const auto body = [=] BENCH_DEVICE(index zone) {
    const index p = zones[zone];
    const double share = 0.125 * zonal[p];
    for (int corner = 0; corner < 8; ++corner)
      Loops::atomic_add(nodal[p + mesh.corner(corner)], share);
  };
  return [body, mesh] { Loops::for_each(mesh.zones(), body); };
}

BENCH_DEVICE inline double triple_product(const double (&a)[3], const double (&b)[3],
                                          const double (&c)[3]) {
  return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
         a[2] * (b[0] * c[1] - b[1] * c[0]);
}

template <class Loops>
rep vol3d(pointer_workspace& data) {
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

template <class Loops>
rep zonal_accumulation_3d(pointer_workspace& data) {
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

}  // namespace bench::baseline
