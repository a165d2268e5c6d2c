#include <stdint.h>

double dnrm2_(const void* n, const double* x, const void* incx);

int main(void) {
  // On a little-endian machine, these serve for either size of integer.
  const int64_t n = 2, one = 1;
  const double x[] = {3, 4};
  return dnrm2_(&n, x, &one) == 5 ? 0 : 1;
}
