#pragma once

#pragma omp declare target
/// Sets `values[0]` to `values[count - 1]`.
void count_from(long first, long* values, int count);
#pragma omp end declare target
