// c = a.
#include "bench/kernels/sections.hpp"

namespace bench::stream_copy {

constexpr char name[] = "Stream_COPY";

#if BENCH_PROBLEM

problem define(index n) {
  return {.size = n, .buffers = {input("a", n, ramp(0.2)), output("c", n, constant(0.0))}};
}

const registration added = add_kernel(
    name, define,
    {.reps = 1800,
     .checksums = {113.65499854213381474, 22732.340496049899173, 227323.91230060594778}});

#elif BENCH_BASELINE

template <class Loops>
rep baseline(pointer_workspace& data) {
  const double* a = data.pointer("a");
  double* c = data.pointer("c");
  const auto body = [=] BENCH_DEVICE(index i) { c[i] = a[i]; };
  return [body, n = data.extent()] { Loops::for_each(n, body); };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

rep prepare(array_workspace& data) {
  return [q = data.queue(), as = data.part("a"), cs = data.part("c")] {
    sw::launch(q, sw::args(sw::overwrite(sw::elements(cs)), sw::read(sw::elements(as))),
               [](index, double& c, double a) { c = a; });
  };
}

const registration added =
    add_spanwise(name, "overwrite read elements", {{"default", prepare}, {"graph", prepare}});

#endif

}  // namespace bench::stream_copy
