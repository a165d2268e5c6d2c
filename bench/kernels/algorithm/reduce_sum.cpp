// The sum of an array.
#include "bench/kernels/sections.hpp"

namespace bench::algorithm_reduce_sum {

constexpr char name[] = "Algorithm_REDUCE_SUM";

#if BENCH_PROBLEM

problem define(index n) {
  return {.size = n,
          .buffers = {input("x", n, ramp(0.2)),
                      result("sum", 1, constant(0.0), checksum_share::weighted)},
          .flops = real(n),
          .tolerance = tolerance_for_sum_of(n),
          .reference = [n](const dataset& data) {
            const double* x = data.values("x");
            return expected_values{"sum", {accurate_sum(n, [x](index i) { return x[i]; })}};
          }};
}

const registration added = add_kernel(
    name, define,
    {.reps = 50,
     .position = 4,
     .is_reduction = true,
     .checksums = {134.10553368835831278, 26829.344804809502152, 268294.10758353880345}});

#elif BENCH_BASELINE

template <class Loops>
rep baseline(pointer_workspace& data) {
  const double* x = data.pointer("x");
  double* sum = data.result("sum");
  return [=, n = data.extent()] { *sum = Loops::sum_of_array(n, x); };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

template <auto Sum>
static rep prepare(array_workspace& data) {
  return [q = data.queue(), xs = data.part("x"), total = data.result("sum")] {
    sw::launch(q, sw::args(sw::reduce(Sum, *total), sw::read(sw::elements(xs))),
               [](index, auto sum, double x) { sum += x; });
  };
}

const registration added =
    add_spanwise(name, "reduce read elements",
                 {{"default", prepare<sw::sum>}, {"reproducible", prepare<sw::reproducible_sum>}});

#endif

}  // namespace bench::algorithm_reduce_sum
