// A fragment of a hydrodynamics code, from the Livermore loops.
#include "bench/kernels/sections.hpp"

namespace bench::lcals_hydro_1d {

constexpr char name[] = "Lcals_HYDRO_1D";
constexpr double q = small_scalar, r = large_scalar, t = small_scalar;

#if BENCH_PROBLEM

problem define(index n) {
  constexpr index padding = 12;
  const index length = n + padding;
  return {.size = n,
          .buffers = {output("x", length, constant(0.0)), input("y", length, ramp(0.1)),
                      input("z", length, ramp(0.2))},
          .bytes_read = 16 * real(n) + 8,
          .bytes_written = 8 * real(n),
          .flops = 5 * real(n),
          .checksum_scale = per_size(0.001, n)};
}

const registration added = add_kernel(
    name, define,
    {.reps = 1000,
     .checksums = {117.99388654561741688, 117.96687315044386192, 117.96687086391494448}});

#elif BENCH_BASELINE

template <class Loops>
rep baseline(pointer_workspace& data) {
  const double *y = data.pointer("y"), *z = data.pointer("z");
  double* x = data.pointer("x");
  const auto body = [=] BENCH_DEVICE(index i) {
    x[i] = q + y[i] * (r * z[i + 10] + t * z[i + 11]);
  };
  return [body, n = data.extent()] { Loops::for_each(n, body); };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

rep prepare(array_workspace& data) {
  const auto xs = data.part("x").part({0, data.extent()});
  return [xs, queue = data.queue(), ys = data.part("y"), zs = data.part("z")] {
    sw::launch(queue, sw::args(sw::overwrite(sw::elements(xs)), sw::read(ys), sw::read(zs)),
               [](index i, double& x, auto y, auto z) {
                 x = std::fma(y(i), std::fma(r, z(i + 10), t * z(i + 11)), q);
               });
  };
}

const registration added =
    add_spanwise(name, "overwrite read elements", {{"default", prepare}, {"graph", prepare}});

#endif

}  // namespace bench::lcals_hydro_1d
