// c = a + b.
#include "bench/kernels/sections.hpp"

namespace bench::stream_add {

constexpr char name[] = "Stream_ADD";

#if BENCH_PROBLEM

problem define(index n) {
  return {.size = n,
          .buffers = {input("a", n, ramp(0.2)), input("b", n, ramp(0.1)),
                      output("c", n, constant(0.0))},
          .flops = real(n)};
}

const registration added = add_kernel(
    name, define,
    {.reps = 1000,
     .checksums = {170.48249781320072155, 34098.510744074848741, 340985.86845090892166}});

#elif BENCH_BASELINE

template <class Loops>
rep baseline(pointer_workspace& data) {
  const double *a = data.pointer("a"), *b = data.pointer("b");
  double* c = data.pointer("c");
  const auto body = [=] BENCH_DEVICE(index i) { c[i] = a[i] + b[i]; };
  return [body, n = data.extent()] { Loops::for_each(n, body); };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

rep prepare(array_workspace& data) {
  return [q = data.queue(), as = data.part("a"), bs = data.part("b"), cs = data.part("c")] {
    sw::launch(q,
               sw::args(sw::overwrite(sw::elements(cs)), sw::read(sw::elements(as)),
                        sw::read(sw::elements(bs))),
               [](index, double& c, double a, double b) { c = a + b; });
  };
}

const registration added =
    add_spanwise(name, "overwrite read elements", {{"default", prepare}, {"graph", prepare}});

#endif

}  // namespace bench::stream_add
