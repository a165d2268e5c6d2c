// The dot product of a and b.
#include "bench/kernels/sections.hpp"

namespace bench::stream_dot {

constexpr char name[] = "Stream_DOT";

#if BENCH_PROBLEM

problem define(index n) {
  return {.size = n,
          .buffers = {input("a", n, ramp(0.2)), input("b", n, ramp(0.1)),
                      result("total", 1, constant(0.0), checksum_share::plain)},
          .flops = 2 * real(n),
          .accumulates = true,
          .tolerance = tolerance_for_sum_of(n),
          .reference = [n](const dataset& data) {
            const double *a = data.values("a"), *b = data.values("b");
            return expected_values{"total",
                                   {accurate_sum(n, [=](index i) { return a[i] * b[i]; })}};
          }};
}

const registration added = add_kernel(
    name, define,
    {.reps = 2000,
     .is_reduction = true,
     .checksums = {29.981455131050928742, 3999.9776994807234587, 19999.986689921177458}});

#elif BENCH_BASELINE

template <class Loops>
rep baseline(pointer_workspace& data) {
  const double *a = data.pointer("a"), *b = data.pointer("b");
  double* total = data.result("total");
  const auto term = [=] BENCH_DEVICE(index i) { return a[i] * b[i]; };
  return [term, total, n = data.extent()] { *total += Loops::sum(n, term); };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

rep prepare(array_workspace& data) {
  return [q = data.queue(), as = data.part("a"), bs = data.part("b"),
          total = data.result("total")] {
    double dot = 0;
    sw::launch(
        q,
        sw::args(sw::reduce(sw::sum, dot), sw::read(sw::elements(as)), sw::read(sw::elements(bs))),
        [](index, auto sum, double a, double b) { sum += a * b; });
    *total += dot;
  };
}

const registration added = add_spanwise(name, "reduce read elements", {{"default", prepare}});

#endif

}  // namespace bench::stream_dot
