/* An ordinary BLAS program. Link it with -lspanwise_blas ahead of its BLAS. */
#include <stdio.h>

void dgemm_(const char* transa, const char* transb, const int* m, const int* n, const int* k,
            const double* alpha, const double* a, const int* lda, const double* b, const int* ldb,
            const double* beta, double* c, const int* ldc);

int main(void) {
  const double a[] = {1, 3, 2, 4}, b[] = {5, 7, 6, 8}, one = 1, zero = 0;
  const int two = 2;
  double c[4];
  dgemm_("N", "N", &two, &two, &two, &one, a, &two, b, &two, &zero, c, &two);
  printf("%g %g %g %g\n", c[0], c[2], c[1], c[3]);
  return 0;
}
