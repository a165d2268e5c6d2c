// An exclusive prefix sum.
#include "bench/kernels/sections.hpp"

namespace bench::algorithm_scan {

constexpr char name[] = "Algorithm_SCAN";

#if BENCH_PROBLEM

problem define(index n) {
  return {.size = n,
          .buffers = {input("x", n, uniform()), output("y", n, constant(0.0))},
          .flops = real(n),
          .checksum_scale = per_size(0.01, n) / real(n),
          .tolerance = tolerance_for_sum_of(n),
          .reference = [n](const dataset& data) {
            const double* x = data.values("x");
            expected_values y{"y", std::vector<double>(n)};
            compensated_sum sum;
            for (index i = 0; i < n; ++i) {
              y.values[i] = static_cast<double>(sum.value());
              sum.add(x[i]);
            }
            return y;
          }};
}

const registration added = add_kernel(
    name, define,
    {.reps = 100,
     .position = 1,
     .is_reduction = true,
     .checksums = {2855.6487268103389485, 2833.5029664982872921, 2838.1575197352469242}});

#elif BENCH_BASELINE

template <class Loops>
rep baseline(pointer_workspace& data) {
  const double* x = data.pointer("x");
  double* y = data.pointer("y");
  return [=, n = data.extent()] { Loops::exclusive_scan(n, x, y); };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

rep prepare(array_workspace& data) {
  return
      [q = data.queue(), x = data.part("x"), y = data.part("y")] { sw::exclusive_scan(q, x, y); };
}

const registration added = add_spanwise(name, "scan", {{"default", prepare}, {"graph", prepare}});

#endif

}  // namespace bench::algorithm_scan
