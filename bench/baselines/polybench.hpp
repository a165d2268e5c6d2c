#pragma once

#include "bench/baselines/loops.hpp"

namespace bench::baseline {

template <class Loops>
rep polybench_gemm(pointer_workspace& data) {
  const index n = data.extent(), depth = polybench_gemm_depth(n);
  const double *x = data.pointer("x"), *y = data.pointer("y");
  double* c = data.pointer("c");
  const auto body = [=] BENCH_DEVICE(index i, index j) {
    double sum = 0;
    for (index k = 0; k < depth; ++k) sum += polybench_gemm_alpha * x[i * depth + k] * y[k * n + j];
    c[i * n + j] = sum;
  };
  return [body, n] { Loops::for_each(n, n, body); };
}

template <class Loops>
void heat_sweep(index n, const double* from, double* to) {
  const index row = n + 2, plane = row * row;
  Loops::for_each(n, n, n, [=] BENCH_DEVICE(index i, index j, index k) {
    const index p = (i + 1) * plane + (j + 1) * row + k + 1;
    to[p] = 0.125 * (from[p + plane] - 2 * from[p] + from[p - plane]) +
            0.125 * (from[p + row] - 2 * from[p] + from[p - row]) +
            0.125 * (from[p + 1] - 2 * from[p] + from[p - 1]) + from[p];
  });
}

template <class Loops>
void jacobi_sweep(index n, const double* from, double* to) {
  const index row = n + 2;
  Loops::for_each(n, n, [=] BENCH_DEVICE(index i, index j) {
    const index p = (i + 1) * row + j + 1;
    to[p] = 0.2 * (from[p] + from[p - 1] + from[p + 1] + from[p + row] + from[p - row]);
  });
}

template <auto Sweep, int Steps>
rep sweep_to_and_fro(pointer_workspace& data) {
  return [n = data.extent(), u = data.pointer("u"), v = data.pointer("v")] {
    for (int step = 0; step < Steps; ++step) {
      Sweep(n, u, v);
      Sweep(n, v, u);
    }
  };
}

}  // namespace bench::baseline
