// Lets a local's address escape. Built without -fopenmp-cuda-mode, it makes Clang delete its
// callers.
#include "../consumer/callee.hpp"

#pragma omp begin declare target
long middle(long i) {
  long values[3];
  count_from(i, values, 3);
  return values[i % 3];
}
#pragma omp end declare target
