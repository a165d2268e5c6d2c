#pragma once

#include "bench/baselines/loops.hpp"

namespace bench::baseline {

template <class Loops>
rep daxpy(pointer_workspace& data) {
  const double* x = data.pointer("x");
  double* y = data.pointer("y");
  const auto body = [=] BENCH_DEVICE(index i) { y[i] += large_scalar * x[i]; };
  return [body, n = data.extent()] { Loops::for_each(n, body); };
}

template <class Loops>
rep indexlist(pointer_workspace& data) {
  const double* x = data.pointer("x");
  int* list = data.pointer<int>("list");
  index* count = data.result<index>("count");
  return [=, n = data.extent()] { *count = Loops::list_negatives(n, x, list); };
}

template <class Loops>
rep mat_mat_shared(pointer_workspace& data) {
  const double *x = data.pointer("x"), *y = data.pointer("y");
  double* c = data.pointer("c");
  return [=, n = data.extent()] { Loops::team_kernels::mat_mat_shared(n, x, y, c); };
}

template <class Loops>
rep pi_reduce(pointer_workspace& data) {
  const double width = 1 / static_cast<double>(data.extent());
  double* pi = data.result("pi");
  const auto term = [=] BENCH_DEVICE(index i) {
    const double x = (static_cast<double>(i) + 0.5) * width;
    return width / (1 + x * x);
  };
  return [term, pi, n = data.extent()] { *pi = 4 * Loops::sum(n, term); };
}

template <class Loops>
rep reduce3_int(pointer_workspace& data) {
  const int* v = data.pointer<int>("v");
  index* results = data.result<index>("sum_min_max");
  return [=, n = data.extent()] {
    const int_summary summary = Loops::sum_min_max(n, v);
    results[0] += summary.sum;
    results[1] = summary.min;
    results[2] = summary.max;
  };
}

}  // namespace bench::baseline
