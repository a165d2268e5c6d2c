// The product of a vector with a symmetric 27-point stencil matrix, of which half is stored.
#include "bench/kernels/apps/mesh.hpp"

namespace bench::apps_matvec_3d_stencil {

constexpr char name[] = "Apps_MATVEC_3D_STENCIL";
constexpr int stencil_diagonals = 14;

#if BENCH_PROBLEM

problem define(index size) {
  const padded_mesh mesh(cube_side(size));
  const index length = mesh.zone_array_length();
  const auto diagonals = [length](std::span<double> values) {
    for (index t = 0; t < stencil_diagonals; ++t) {
      ramp(t % 2 == 0 ? 0.2 : 0.1)(values.subspan(t * length, length));
    }
  };
  const double n = real(mesh.side), zones = real(mesh.zones());
  const double shared_entries =
      3 * n * n * (n - 1) + 6 * n * (n - 1) * (n - 1) + 4 * cubed(mesh.side - 1);
  return {.size = mesh.zones(),
          .extent = mesh.side,
          .buffers = {output("y", length, constant(0.0)), input("x", length, ramp(0.1)),
                      input<double>("matrix", stencil_diagonals * length, diagonals),
                      input("zones", mesh.zones(), zone_list(mesh, 3))},
          .bytes_read = 8 * (28 * zones + cubed(mesh.side + 2) - shared_entries),
          .bytes_written = 8 * zones,
          .flops = 53 * zones,
          .checksum_scale = per_size(1, mesh.zones())};
}

const registration added = add_kernel(
    name, define,
    {.reps = 100,
     .checksums = {464931.85621310079105, 466009.33513474658122, 466014.15876092728161}});

#elif BENCH_BASELINE

template <class Loops>
rep baseline(pointer_workspace& data) {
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

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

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

const registration added =
    add_spanwise(name, "overwrite read picked", {{"default", prepare}, {"graph", prepare}});

#endif

}  // namespace bench::apps_matvec_3d_stencil
