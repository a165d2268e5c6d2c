// A baseline is written once over plain pointers, as a template over `Loops`, whose static members
// are the loops that an expert would write for one back end:
//
//   for_each(n..., body)           independent iterations, in one to three dimensions
//   atomic_add(target, value)
//   sum(n, term)                   these five return their result to the host
//   sum_of_array(n, x)
//   sum_min_max(n, values)
//   list_negatives(n, x, list)
//   histogram(n, bins, counts)
//   exclusive_scan(n, x, y)
//   team_kernels                   the three kernels that need shared memory
#pragma once

#include <climits>
#include <cstdint>

#include "bench/problems/constants.hpp"
#include "bench/suite/implementation.hpp"

#if defined(__CUDACC__) || defined(__HIP__)
#define BENCH_DEVICE __device__
#else
#define BENCH_DEVICE
#endif

#define BENCH_PRAGMA(text) _Pragma(#text)
#if defined(__CUDACC__) || defined(__clang__)
#define BENCH_UNROLL(count) BENCH_PRAGMA(unroll count)
#else
#define BENCH_UNROLL(count) BENCH_PRAGMA(GCC unroll count)
#endif

namespace bench::baseline {

struct int_summary {
  int sum = 0, min = INT_MAX, max = INT_MIN;
};

struct mass_operands {
  index elements;
  const double *basis, *weights;
};

}  // namespace bench::baseline
