// a = b + scalar * c.
#include "bench/kernels/sections.hpp"

namespace bench::stream_triad {

constexpr char name[] = "Stream_TRIAD";

#if BENCH_PROBLEM

problem define(index n) {
  return {.size = n,
          .buffers = {output("a", n, constant(0.0)), input("b", n, ramp(0.1)),
                      input("c", n, ramp(0.2))},
          .flops = 2 * real(n),
          .checksum_scale = per_size(0.001, n)};
}

const registration added = add_kernel(
    name, define,
    {.reps = 1000,
     .checksums = {135.91152947743973924, 135.91954621664621507, 135.91984956172908040}});

#elif BENCH_BASELINE

template <class Loops>
rep baseline(pointer_workspace& data) {
  const double *b = data.pointer("b"), *c = data.pointer("c");
  double* a = data.pointer("a");
  const auto body = [=] BENCH_DEVICE(index i) { a[i] = b[i] + small_scalar * c[i]; };
  return [body, n = data.extent()] { Loops::for_each(n, body); };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

rep prepare(array_workspace& data) {
  return [q = data.queue(), as = data.part("a"), bs = data.part("b"), cs = data.part("c")] {
    sw::launch(q,
               sw::args(sw::overwrite(sw::elements(as)), sw::read(sw::elements(bs)),
                        sw::read(sw::elements(cs))),
               [](index, double& a, double b, double c) { a = std::fma(small_scalar, c, b); });
  };
}

const registration added =
    add_spanwise(name, "overwrite read elements", {{"default", prepare}, {"graph", prepare}});

#endif

}  // namespace bench::stream_triad
