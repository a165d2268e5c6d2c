// The sum, minimum and maximum of integers, in one pass.
#include "bench/kernels/sections.hpp"

namespace bench::basic_reduce3_int {

constexpr char name[] = "Basic_REDUCE3_INT";

#if BENCH_PROBLEM

problem define(index n) {
  return {.size = n,
          .buffers = {input("v", n, random_ints()),
                      result("sum_min_max", 3, constant(index{0}), checksum_share::plain)},
          .bytes_read = 4 * real(n) + 12,
          .bytes_written = 12,
          .flops = real(n) + 1,
          .accumulates = true,
          .tolerance = 0};
}

const registration added = add_kernel(
    name, define,
    {.reps = 50,
     .is_reduction = true,
     .checksums = {-138.00000000000000000, -1057.0000000000000000, -1662.0000000000000000}});

#elif BENCH_BASELINE

struct int_summary {
  int sum = 0, min = INT_MAX, max = INT_MIN;
};

#if BENCH_HOST

inline int_summary sum_min_max(host::serial_loops, index n, const int* v) {
  int_summary all;
  for (index i = 0; i < n; ++i)
    all = {all.sum + v[i], std::min(all.min, v[i]), std::max(all.max, v[i])};
  return all;
}

inline int_summary sum_min_max(host::openmp_loops, index n, const int* v) {
  int total = 0, least = INT_MAX, most = INT_MIN;
#pragma omp parallel for reduction(+ : total) reduction(min : least) reduction(max : most)
  for (index i = 0; i < n; ++i) {
    total += v[i];
    least = std::min(least, v[i]);
    most = std::max(most, v[i]);
  }
  return {total, least, most};
}

#elif BENCH_OMP_TARGET

using namespace omp_target;

inline int_summary sum_min_max(loops, index n, const int* v) {
  int total = 0, least = INT_MAX, most = INT_MIN;
#pragma omp target teams distribute parallel for device(device) thread_limit(team_size) \
    is_device_ptr(v) reduction(+ : total) reduction(min : least) reduction(max : most)
  for (index i = 0; i < n; ++i) {
    total += v[i];
    least = v[i] < least ? v[i] : least;
    most = v[i] > most ? v[i] : most;
  }
  return {total, least, most};
}

#elif BENCH_GPU

using namespace gpu;

struct summarise {
  __host__ __device__ int_summary operator()(int value) const { return {value, value, value}; }
  __host__ __device__ int_summary operator()(int_summary a, int_summary b) const {
    return {a.sum + b.sum, a.min < b.min ? a.min : b.min, a.max > b.max ? a.max : b.max};
  }
};

inline int_summary sum_min_max(loops, index n, const int* v) {
  return result_of<int_summary>([&](int_summary* result) {
    gpu::reduce(make_transform_iterator(v, summarise{}), n, result, summarise{});
  });
}

#endif

template <class Loops>
rep baseline(pointer_workspace& data) {
  const int* v = data.pointer<int>("v");
  index* results = data.result<index>("sum_min_max");
  return [=, n = data.extent()] {
    const int_summary summary = sum_min_max(Loops{}, n, v);
    results[0] += summary.sum;
    results[1] = summary.min;
    results[2] = summary.max;
  };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

rep prepare(array_workspace& data) {
  return [q = data.queue(), vs = data.part<int>("v"), results = data.result<index>("sum_min_max")] {
    int total = 0, least = 0, most = 0;
    sw::launch(q,
               sw::args(sw::reduce(sw::sum, total), sw::reduce(sw::minimum, least),
                        sw::reduce(sw::maximum, most), sw::read(sw::elements(vs))),
               [](index, auto sum, auto minimum, auto maximum, int v) {
                 sum += v;
                 minimum.add(v);
                 maximum.add(v);
               });
    results[0] += total;
    results[1] = least;
    results[2] = most;
  };
}

const registration added = add_spanwise(name, "reduce read elements", {{"default", prepare}});

#endif

}  // namespace bench::basic_reduce3_int
