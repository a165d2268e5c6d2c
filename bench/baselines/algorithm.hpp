#pragma once

#include "bench/baselines/loops.hpp"

namespace bench::baseline {

template <class Loops>
rep scan(pointer_workspace& data) {
  const double* x = data.pointer("x");
  double* y = data.pointer("y");
  return [=, n = data.extent()] { Loops::exclusive_scan(n, x, y); };
}

template <class Loops>
rep reduce_sum(pointer_workspace& data) {
  const double* x = data.pointer("x");
  double* sum = data.result("sum");
  return [=, n = data.extent()] { *sum = Loops::sum_of_array(n, x); };
}

template <class Loops>
rep histogram(pointer_workspace& data) {
  const index* bins = data.pointer<index>("bins");
  std::uint64_t* counts = data.result<std::uint64_t>("counts");
  return [=, n = data.extent()] { Loops::histogram(n, bins, counts); };
}

}  // namespace bench::baseline
