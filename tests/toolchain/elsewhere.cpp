#include "tests/toolchain/elsewhere.hpp"

#include "tests/toolchain/stored_by.hpp"

void fill_with_squares(double* values, int count, double first) {
  for (int i = 0; i < count; ++i) values[i] = (first + i) * (first + i);
}

static int step(const spanwise::queue& q) {
  return stored_by(q, [](auto, int& out) { out = 20; });
}

int other_files_step(const spanwise::queue& q) { return step(q); }
