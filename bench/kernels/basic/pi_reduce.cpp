// Computes pi by the midpoint rule: a sum that reads no array.
#include "bench/kernels/sections.hpp"

namespace bench::basic_pi_reduce {

constexpr char name[] = "Basic_PI_REDUCE";

#if BENCH_PROBLEM

problem define(index n) {
  return {.size = n,
          .buffers = {result("pi", 1, constant(0.0), checksum_share::plain)},
          .flops = 6 * real(n) + 1,
          .tolerance = tolerance_for_sum_of(n),
          .reference = [n](const dataset&) {
            const double width = 1 / real(n);
            const double quarter = accurate_sum(n, [width](index i) {
              const double x = (real(i) + 0.5) * width;
              return width / (1 + x * x);
            });
            return expected_values{"pi", {4 * quarter}};
          }};
}

const registration added = add_kernel(
    name, define,
    {.reps = 50,
     .is_reduction = true,
     .checksums = {3.1415929869231238314, 3.1415926535981668621, 3.1415926535899751926}});

#elif BENCH_BASELINE

template <class Loops>
rep baseline(pointer_workspace& data) {
  const double width = 1 / static_cast<double>(data.extent());
  double* pi = data.result("pi");
  const auto term = [=] BENCH_DEVICE(index i) {
    const double x = (static_cast<double>(i) + 0.5) * width;
    return width / (1 + x * x);
  };
  return [term, pi, n = data.extent()] { *pi = 4 * Loops::sum(n, term); };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

rep prepare(array_workspace& data) {
  return [q = data.queue(), n = data.extent(), pi = data.result("pi")] {
    sw::launch(q, sw::args(sw::items(n), sw::reduce(sw::sum, *pi)),
               [width = 1 / static_cast<double>(n)](index i, auto sum) {
                 const double x = (static_cast<double>(i) + 0.5) * width;
                 sum += width / std::fma(x, x, 1.0);
               });
    *pi *= 4;
  };
}

const registration added = add_spanwise(name, "reduce", {{"default", prepare}});

#endif

}  // namespace bench::basic_pi_reduce
