// A matrix product with one thread for each element, and no tiles.
#include "bench/kernels/sections.hpp"

namespace bench::polybench_gemm {

constexpr char name[] = "Polybench_GEMM";
constexpr double alpha = 0.62;

constexpr index depth_for(index side) { return 6 * side / 5; }

#if BENCH_PROBLEM

problem define(index size) {
  const index n = square_side(size), depth = depth_for(n);
  return {.size = n * n,
          .extent = n,
          .buffers = {input("x", n * depth, ramp(0.2)), input("y", depth * n, ramp(0.1)),
                      output("c", n * n, constant(0.0))},
          .flops = real(3 * depth + 1) * real(n * n),
          .checksum_scale = per_size(0.001, n * n),
          .tolerance = tolerance_for_sum_of(depth),
          .reference = matrix_product(n, depth, alpha)};
}

const registration added = add_kernel(
    name, define,
    {.reps = 4,
     .checksums = {366.34007383608598304, 5341.6403994215889703, 16912.895273924147668}});

#elif BENCH_BASELINE

template <class Loops>
rep baseline(pointer_workspace& data) {
  const index n = data.extent(), depth = depth_for(n);
  const double *x = data.pointer("x"), *y = data.pointer("y");
  double* c = data.pointer("c");
  const auto body = [=] BENCH_DEVICE(index i, index j) {
    double sum = 0;
    for (index k = 0; k < depth; ++k) sum += alpha * x[i * depth + k] * y[k * n + j];
    c[i * n + j] = sum;
  };
  return [body, n] { Loops::for_each(n, n, body); };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

rep prepare(array_workspace& data) {
  const index n = data.extent(), depth = depth_for(n);
  const auto xs = data.part("x").reshaped(n, depth), ys = data.part("y").reshaped(depth, n);
  const auto cs = data.part("c").reshaped(n, n);
  return [=, q = data.queue()] {
    sw::launch(q, sw::args(sw::overwrite(sw::elements(cs)), sw::read(xs), sw::read(ys)),
               [depth](auto at, double& c, auto x, auto y) {
                 const auto [i, j] = at;
                 c = 0;
                 for (index k = 0; k < depth; ++k) c += alpha * x(i, k) * y(k, j);
               });
  };
}

const registration added = add_spanwise(name, "overwrite read elements", {{"default", prepare}});

#endif

}  // namespace bench::polybench_gemm
