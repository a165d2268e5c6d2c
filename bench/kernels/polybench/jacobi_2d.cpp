// A five-point stencil on a square.
#include "bench/kernels/polybench/sweeps.hpp"

namespace bench::polybench_jacobi_2d {

constexpr char name[] = "Polybench_JACOBI_2D";
constexpr int steps = 40;

#if BENCH_PROBLEM

problem define(index size) {
  const index n = square_side(size), interior = n * n, points = (n + 2) * (n + 2);
  constexpr int sweeps = 2 * steps;
  return {.size = interior,
          .extent = n,
          .buffers = {output("u", points, ramp(0.2)), output("v", points, ramp(0.1))},
          .bytes_read = 8 * sweeps * real(points - 4),
          .bytes_written = 8 * sweeps * real(interior),
          .flops = 5 * sweeps * real(interior),
          .loops = 2,  // What RAJAPerf reports, although it launches every sweep.
          .iterations = sweeps * real(interior),
          .checksum_scale = per_size(1e-4, interior),
          .accumulates = true,
          .tolerance = tolerance_for_sum_of(index{5} * sweeps)};
}

const registration added = add_kernel(
    name, define,
    {.reps = 50,
     .checksums = {41.931760869009489519, 45.067299639959799006, 45.419722443233141049}});

#elif BENCH_BASELINE

template <class Loops>
void sweep(index n, const double* from, double* to) {
  const index row = n + 2;
  Loops::for_each(n, n, [=] BENCH_DEVICE(index i, index j) {
    const index p = (i + 1) * row + j + 1;
    to[p] = 0.2 * (from[p] + from[p - 1] + from[p + 1] + from[p + row] + from[p - row]);
  });
}

template <class Loops>
rep baseline(pointer_workspace& data) {
  return sweep_to_and_fro<sweep<Loops>, steps>(data);
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

using grid = sw::part_of<double, 2>;

static void sweep(const sw::queue& q, const grid& from, const grid& to) {
  const sw::range interior{1, to.extent(0) - 1};
  sw::launch(q, sw::args(sw::overwrite(sw::elements(to.part(interior, interior))), sw::read(from)),
             [](auto at, double& out, auto f) {
               const auto [i, j] = at + 1;
               out = 0.2 * (f(i, j) + f(i, j - 1) + f(i, j + 1) + f(i + 1, j) + f(i - 1, j));
             });
}

rep prepare(array_workspace& data) {
  const index side = data.extent() + 2;
  const grid u = data.part("u").reshaped(side, side), v = data.part("v").reshaped(side, side);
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

}  // namespace bench::polybench_jacobi_2d
