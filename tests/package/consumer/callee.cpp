#include "callee.hpp"

void count_from(long first, long* values, int count) {
  for (int i = 0; i < count; ++i) values[i] = first + i;
}
