/* A small product, through the C interface. */
#include <math.h>
#include <spanwise/spanwise.h>

#include "consumer.h"

#ifdef _OPENMP
#error "an OpenMP flag reached a C source"
#endif

static int fails(spanwise_queue* queue, int m, int n, int k, const double* a, const double* b,
                 double beta, double* c) {
  const spanwise_matrix left = spanwise_row_major(a, SPANWISE_F64, SPANWISE_HOST, m, k, k + !k);
  const spanwise_matrix right = spanwise_row_major(b, SPANWISE_F64, SPANWISE_HOST, k, n, n);
  const spanwise_matrix product = spanwise_row_major(c, SPANWISE_F64, SPANWISE_HOST, m, n, n);
  return spanwise_gemm(queue, 1, &left, &right, beta, &product, NULL) != SPANWISE_OK;
}

int product_errors(int on_device) {
  spanwise_queue* queue = NULL;
  if (spanwise_queue_create(on_device ? SPANWISE_GPU : SPANWISE_CPU, 0, &queue) != SPANWISE_OK)
    return 1;
  enum { n = 129 };
  static double ones[n * n], c[n * n];
  for (int i = 0; i < n * n; ++i) ones[i] = 1, c[i] = NAN;
  int errors = fails(queue, n, n, n, ones, ones, 0, c);
  for (int i = 0; i < n * n; ++i) errors += c[i] != n;

  double scaled[] = {1, 2, 3, 4};
  errors += fails(queue, 2, 2, 0, ones, ones, 3, scaled);
  errors += fails(queue, 0, 2, 2, ones, ones, 0, scaled);
  for (int i = 0; i < 4; ++i) errors += scaled[i] != 3 * (i + 1);
  spanwise_queue_destroy(queue);
  return errors;
}
