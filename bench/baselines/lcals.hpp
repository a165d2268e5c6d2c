#pragma once

#include "bench/baselines/loops.hpp"

namespace bench::baseline {

template <class Loops>
rep hydro_1d(pointer_workspace& data) {
  using namespace hydro_constants;
  const double *y = data.pointer("y"), *z = data.pointer("z");
  double* x = data.pointer("x");
  const auto body = [=] BENCH_DEVICE(index i) {
    x[i] = q + y[i] * (r * z[i + 10] + t * z[i + 11]);
  };
  return [body, n = data.extent()] { Loops::for_each(n, body); };
}

}  // namespace bench::baseline
