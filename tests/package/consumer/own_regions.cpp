// A team's local array, shared with a nested `parallel`. It is wrong under -fopenmp-cuda-mode.
#include <spanwise/queue.hpp>

#include "consumer.h"

int own_region_errors(int on_device) {
  const spanwise::queue q(on_device != 0 ? spanwise::backend::gpu : spanwise::backend::cpu);
  [[maybe_unused]] const int device = q.openmp_device();
  constexpr int rows = 64, columns = 100;
  int sums[rows];
#pragma omp target teams distribute device(device) map(from : sums)
  for (int i = 0; i < rows; ++i) {
    int row[columns] = {};
#pragma omp parallel for
    for (int j = 0; j < columns; ++j) row[j] = i;
    sums[i] = 0;
    for (const int value : row) sums[i] += value;
  }
  int errors = 0;
  for (int i = 0; i < rows; ++i) errors += sums[i] != i * columns ? 1 : 0;
  return errors;
}
