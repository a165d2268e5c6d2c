// A seven-point stencil on a cube.
#include "bench/kernels/polybench/sweeps.hpp"

namespace bench::polybench_heat_3d {

constexpr char name[] = "Polybench_HEAT_3D";
constexpr int steps = 20;

#if BENCH_PROBLEM

problem define(index size) {
  const index n = cube_side(size), interior = n * n * n, points = (n + 2) * (n + 2) * (n + 2);
  constexpr int sweeps = 2 * steps;
  return {.size = interior,
          .extent = n,
          .buffers = {output("u", points, ramp(0.2)), output("v", points, ramp(0.1))},
          .bytes_read = 8 * sweeps * real(points - 12 * n - 8),
          .bytes_written = 8 * sweeps * real(interior),
          .flops = 15 * sweeps * real(interior),
          .loops = sweeps,
          .checksum_scale = per_size(1e-4, interior),
          .accumulates = true,
          .tolerance = tolerance_for_sum_of(index{10} * sweeps)};
}

const registration added = add_kernel(
    name, define,
    {.reps = 20,
     .checksums = {66.630162465531758524, 46.131117278868689464, 46.221640082469550137}});

#elif BENCH_BASELINE

template <class Loops>
void sweep(index n, const double* from, double* to) {
  const index row = n + 2, plane = row * row;
  Loops::for_each(n, n, n, [=] BENCH_DEVICE(index i, index j, index k) {
    const index p = (i + 1) * plane + (j + 1) * row + k + 1;
    to[p] = 0.125 * (from[p + plane] - 2 * from[p] + from[p - plane]) +
            0.125 * (from[p + row] - 2 * from[p] + from[p - row]) +
            0.125 * (from[p + 1] - 2 * from[p] + from[p - 1]) + from[p];
  });
}

template <class Loops>
rep baseline(pointer_workspace& data) {
  return sweep_to_and_fro<sweep<Loops>, steps>(data);
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

using grid = sw::part_of<double, 3>;

static void sweep(const sw::queue& q, const grid& from, const grid& to) {
  const sw::range interior{1, to.extent(0) - 1};
  sw::launch(
      q,
      sw::args(sw::overwrite(sw::elements(to.part(interior, interior, interior))), sw::read(from)),
      [](auto at, double& out, auto f) {
        const auto [i, j, k] = at + 1;
        const double centre = f(i, j, k);
        const double di = std::fma(-2.0, centre, f(i + 1, j, k)) + f(i - 1, j, k);
        const double dj = std::fma(-2.0, centre, f(i, j + 1, k)) + f(i, j - 1, k);
        const double dk = std::fma(-2.0, centre, f(i, j, k + 1)) + f(i, j, k - 1);
        out = std::fma(0.125, di + dj + dk, centre);
      });
}

rep prepare(array_workspace& data) {
  const index side = data.extent() + 2;
  const grid u = data.part("u").reshaped(side, side, side),
             v = data.part("v").reshaped(side, side, side);
  return [=, q = data.queue()] {
    for (int step = 0; step < steps; ++step) {
      sweep(q, u, v);
      sweep(q, v, u);
    }
  };
}

const registration added =
    add_spanwise(name, "overwrite read elements", {{"default", prepare}, {"graph", prepare}});

#endif

}  // namespace bench::polybench_heat_3d
