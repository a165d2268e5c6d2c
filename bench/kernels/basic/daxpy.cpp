// y += scalar * x.
#include "bench/kernels/sections.hpp"

namespace bench::basic_daxpy {

constexpr char name[] = "Basic_DAXPY";

#if BENCH_PROBLEM

problem define(index n) {
  return {.size = n,
          .buffers = {output("y", n, constant(0.0)), input("x", n, ramp(0.1))},
          .bytes_read = 16 * real(n),
          .bytes_written = 8 * real(n),
          .flops = 2 * real(n),
          .accumulates = true};
}

const registration added = add_kernel(
    name, define,
    {.reps = 500,
     .checksums = {33.384796402958887090, 4451.5687472793432793, 22257.893411426103699}});

#elif BENCH_BASELINE

template <class Loops>
rep baseline(pointer_workspace& data) {
  const double* x = data.pointer("x");
  double* y = data.pointer("y");
  const auto body = [=] BENCH_DEVICE(index i) { y[i] += large_scalar * x[i]; };
  return [body, n = data.extent()] { Loops::for_each(n, body); };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

rep prepare(array_workspace& data) {
  return [q = data.queue(), xs = data.part("x"), ys = data.part("y")] {
    sw::launch(q, sw::args(sw::update(sw::elements(ys)), sw::read(sw::elements(xs))),
               [](index, double& y, double x) { y = std::fma(large_scalar, x, y); });
  };
}

const registration added =
    add_spanwise(name, "update read elements", {{"default", prepare}, {"graph", prepare}});

#endif

}  // namespace bench::basic_daxpy
