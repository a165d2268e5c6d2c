#pragma once

#include "bench/baselines/loops.hpp"

namespace bench::baseline {

template <class Loops>
rep add(pointer_workspace& data) {
  const double *a = data.pointer("a"), *b = data.pointer("b");
  double* c = data.pointer("c");
  const auto body = [=] BENCH_DEVICE(index i) { c[i] = a[i] + b[i]; };
  return [body, n = data.extent()] { Loops::for_each(n, body); };
}

template <class Loops>
rep copy(pointer_workspace& data) {
  const double* a = data.pointer("a");
  double* c = data.pointer("c");
  const auto body = [=] BENCH_DEVICE(index i) { c[i] = a[i]; };
  return [body, n = data.extent()] { Loops::for_each(n, body); };
}

template <class Loops>
rep dot(pointer_workspace& data) {
  const double *a = data.pointer("a"), *b = data.pointer("b");
  double* total = data.result("total");
  const auto term = [=] BENCH_DEVICE(index i) { return a[i] * b[i]; };
  return [term, total, n = data.extent()] { *total += Loops::sum(n, term); };
}

template <class Loops>
rep mul(pointer_workspace& data) {
  const double* c = data.pointer("c");
  double* b = data.pointer("b");
  const auto body = [=] BENCH_DEVICE(index i) { b[i] = large_scalar * c[i]; };
  return [body, n = data.extent()] { Loops::for_each(n, body); };
}

template <class Loops>
rep triad(pointer_workspace& data) {
  const double *b = data.pointer("b"), *c = data.pointer("c");
  double* a = data.pointer("a");
  const auto body = [=] BENCH_DEVICE(index i) { a[i] = b[i] + small_scalar * c[i]; };
  return [body, n = data.extent()] { Loops::for_each(n, body); };
}

}  // namespace bench::baseline
