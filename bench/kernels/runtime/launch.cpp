// The cost of a launch: a triad so short that its work does not count.
#include "bench/kernels/sections.hpp"

namespace bench::runtime_launch {

constexpr char name[] = "Runtime_LAUNCH";

#if BENCH_PROBLEM

problem define(index n) {
  problem triad = kernel_named("Stream_TRIAD").problems({n}).front();
  triad.reference = [n](const dataset& data) {
    expected_values expected{"a", {}};
    for (index i = 0; i < n; ++i)
      expected.values.push_back(data.values("b")[i] + small_scalar * data.values("c")[i]);
    return expected;
  };
  return triad;
}

const registration added = add_kernel({.name = name,
                                       .default_reps = 2000,
                                       .problems = by_size(define),
                                       .default_size = 256,
                                       .position = 1});

#elif BENCH_CUDA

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
    add_spanwise(name, "elements", {{"default", prepare}, {"graph", prepare}});

#endif

}  // namespace bench::runtime_launch
