// A body with much arithmetic and many registers, together with a minimum or a sum of its results.
#include "bench/kernels/everyday/data.hpp"

#if BENCH_CUDA
#include <cub/block/block_reduce.cuh>
#endif
#include "bench/baselines/loops.hpp"

namespace bench::everyday_heavy {

constexpr char lowest[] = "Everyday_HEAVY_MINIMUM", summed[] = "Everyday_HEAVY_SUM";

#if BENCH_PROBLEM

std::vector<problem> problems(const sizing& asked) {
  const auto define = [](const char* label, index n) {
    return problem{.size = n,
                   .label = label,
                   .buffers = {input("x", n, small_numbers(1)), output("y", n, constant(0.0)),
                               output("total", 1, constant(0.0))},
                   .tolerance = tolerance_for_sum_of(n + 1000)};
  };
  return {define("few", whole_parts(asked.size, 44)), define("many", asked.size)};
}

const registration added[] = {add_kernel(lowest, problems, {.reps = 2, .size = 4'000'000}),
                              add_kernel(summed, problems, {.reps = 2, .size = 4'000'000})};

#elif BENCH_HOST || BENCH_CUDA || BENCH_SPANWISE

/// Relaxes a ring of 24 values.
BENCH_DEVICE static inline double relaxed(double x) {
  constexpr int count = 24;
  double ring[count];
  for (int i = 0; i < count; ++i) ring[i] = x + i;
  BENCH_UNROLL(1)
  for (int sweep = 0; sweep < 4; ++sweep) {
    BENCH_UNROLL(24)
    for (int i = 0; i < count; ++i)
      ring[i] = std::sqrt(ring[(i + 1) % count] * ring[(i + 7) % count] + ring[i]);
  }
  double total = 0;
  for (const double value : ring) total += value;
  return total;
}

#if BENCH_HOST

template <bool Sums>
static rep baseline(pointer_workspace& data) {
  return [n = data.extent(), x = data.pointer("x"), y = data.pointer("y"),
          total = data.pointer("total")] {
    std::transform(x, x + n, y, relaxed);
    *total = Sums ? std::accumulate(y, y + n, 0.0) : *std::min_element(y, y + n);
  };
}

const registration added[] = {add_baseline(lowest, host::base_seq, baseline<false>),
                              add_baseline(summed, host::base_seq, baseline<true>)};

#elif BENCH_CUDA

constexpr int threads = 128;

template <bool Sums>
__global__ __launch_bounds__(threads) void relax(index n, const double* x, double* y,
                                                 double* total) {
  const index i = index{blockIdx.x} * threads + threadIdx.x;
  double own = Sums ? 0 : INFINITY;
  if (i < n) y[i] = own = relaxed(x[i]);
  own = cub::BlockReduce<double, threads>().Reduce(
      own, [](double a, double b) { return Sums ? a + b : fmin(a, b); });
  if (threadIdx.x != 0) return;
  if (Sums) {
    atomicAdd(total, own);
  } else {  // Positive numbers are ordered as their bits are.
    atomicMin(reinterpret_cast<unsigned long long*>(total), __double_as_longlong(own));
  }
}

template <bool Sums>
static rep baseline(pointer_workspace& data) {
  return [n = data.extent(), x = data.pointer("x"), y = data.pointer("y"),
          total = data.pointer("total")] {
    gpu::check(cudaMemsetAsync(total, Sums ? 0 : 0x7f, sizeof *total, gpu::stream()), "fill");
    relax<Sums><<<gpu::blocks_for(n, threads), threads, 0, gpu::stream()>>>(n, x, y, total);
  };
}

const registration added[] = {add_baseline(lowest, gpu::variant, baseline<false>),
                              add_baseline(summed, gpu::variant, baseline<true>)};

#else

template <class Operator>
rep prepare(array_workspace& data) {
  return [q = data.queue(), xs = data.part("x"), ys = data.part("y"), result = data.part("total")] {
    sw::launch(q,
               sw::args(sw::read(sw::elements(xs)), sw::overwrite(sw::elements(ys)),
                        sw::reduce(Operator{}, result)),
               [](index, double x, double& y, auto total) { total.add(y = relaxed(x)); });
  };
}

const registration added[] = {
    add_spanwise(lowest, "reduce", {{"default", prepare<decltype(sw::minimum)>}}),
    add_spanwise(summed, "reduce", {{"default", prepare<decltype(sw::sum)>}})};

#endif
#endif

}  // namespace bench::everyday_heavy
