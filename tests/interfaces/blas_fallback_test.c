// With the GPU hidden, products that it would have taken run on the CPU, after one warning.
#include <stdio.h>
#include <string.h>

#include <spanwise/spanwise.h>

void sgemm_(const char*, const char*, const int*, const int*, const int*, const float*,
            const float*, const int*, const float*, const int*, const float*, float*, const int*);

enum { side = 800, elements = side * side };
static float ones[elements], product[elements];

static void count(const char* message, void* warnings) {
  puts(message);
  if (strstr(message, "the CPU for large BLAS products")) ++*(int*)warnings;
}

int main(void) {
  int warnings = 0;
  if (spanwise_set_warning_handler(count, &warnings) != SPANWISE_OK) return 1;
  for (int i = 0; i < elements; ++i) ones[i] = 1;
  const int n = side;
  const float one = 1;
  for (int round = 0; round < 2; ++round)
    sgemm_("N", "N", &n, &n, &n, &one, ones, &n, ones, &n, &one, product, &n);
  printf("%d warnings, and the last element is %g\n", warnings, (double)product[elements - 1]);
  return warnings == 1 && product[elements - 1] == 2 * side ? 0 : 1;
}
