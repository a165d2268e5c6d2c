#pragma once

#include <omp.h>

#include "tests/support/testing.hpp"

/// Calls `check(queue)` for the test's queue; if that is the CPU, with several thread counts.
inline void on_every_thread_count(const std::function<void(const sw::queue&)>& check) {
  if (test_queue().device().kind != sw::backend::cpu || sw::detail::gpu_pass)
    return check(test_queue());
  const int usual = omp_get_max_threads();
  for (const int threads : {1, 2, 3, 5, 8}) {
    CAPTURE(threads);
    omp_set_num_threads(threads);
    check(test_queue());
  }
  omp_set_num_threads(usual);
}
