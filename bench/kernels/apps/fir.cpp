// A finite impulse response filter of 16 taps.
#include "bench/kernels/sections.hpp"

namespace bench::apps_fir {

constexpr char name[] = "Apps_FIR";

struct fir_filter {
  static constexpr int length = 16;
  double taps[length] = {3, -1, -1, -1, -1, 3, -1, -1, -1, -1, 3, -1, -1, -1, -1, 3};
};

#if BENCH_PROBLEM

problem define(index n) {
  return {
      .size = n,
      .buffers = {input("x", n + fir_filter::length - 1, ramp(0.2)), output("y", n, constant(0.0))},
      .bytes_read = 8 * real(n) + 248,
      .bytes_written = 8 * real(n),
      .flops = 32 * real(n),
      .checksum_scale = per_size(1e-4, n),
      .magnitude = 1};  // The taps add up to 0.
}

const registration added =
    add_kernel(name, define,
               {.reps = 160,
                .checksums = {-0.0041698146669885651562, -2.0850726293547288501e-05,
                              -2.0850726335968314477e-06},
                .checksum_tolerance = 1e-9});

#elif BENCH_BASELINE

template <class Loops>
rep baseline(pointer_workspace& data) {
  const double* x = data.pointer("x");
  double* y = data.pointer("y");
  const auto body = [x, y, filter = fir_filter{}] BENCH_DEVICE(index i) {
    double sum = 0;
    for (int j = 0; j < fir_filter::length; ++j) sum += filter.taps[j] * x[i + j];
    y[i] = sum;
  };
  return [body, n = data.extent()] { Loops::for_each(n, body); };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

rep prepare(array_workspace& data) {
  return [q = data.queue(), xs = data.part("x"), ys = data.part("y")] {
    sw::launch(q, sw::args(sw::overwrite(sw::elements(ys)), sw::read(xs)),
               [filter = fir_filter{}](index i, double& y, auto x) {
                 y = 0;
                 for (int j = 0; j < fir_filter::length; ++j)
                   y = std::fma(filter.taps[j], x(i + j), y);
               });
  };
}

const registration added =
    add_spanwise(name, "overwrite read elements", {{"default", prepare}, {"graph", prepare}});

#endif

}  // namespace bench::apps_fir
