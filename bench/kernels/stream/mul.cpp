// b = scalar * c.
#include "bench/kernels/sections.hpp"

namespace bench::stream_mul {

constexpr char name[] = "Stream_MUL";

#if BENCH_PROBLEM

problem define(index n) {
  return {.size = n,
          .buffers = {output("b", n, constant(0.0)), input("c", n, ramp(0.1))},
          .flops = real(n)};
}

const registration added = add_kernel(
    name, define,
    {.reps = 1800,
     .checksums = {11.128265467652962351, 2225.7843736396716396, 22257.893411426103699}});

#elif BENCH_BASELINE

template <class Loops>
rep baseline(pointer_workspace& data) {
  const double* c = data.pointer("c");
  double* b = data.pointer("b");
  const auto body = [=] BENCH_DEVICE(index i) { b[i] = large_scalar * c[i]; };
  return [body, n = data.extent()] { Loops::for_each(n, body); };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

rep prepare(array_workspace& data) {
  return [q = data.queue(), bs = data.part("b"), cs = data.part("c")] {
    sw::launch(q, sw::args(sw::overwrite(sw::elements(bs)), sw::read(sw::elements(cs))),
               [](index, double& b, double c) { b = large_scalar * c; });
  };
}

const registration added =
    add_spanwise(name, "overwrite read elements", {{"default", prepare}, {"graph", prepare}});

#endif

}  // namespace bench::stream_mul
