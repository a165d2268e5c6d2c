/* A product from C, on the GPU if there is one. */
#include <spanwise/spanwise.h>
#include <stdio.h>
#include <stdlib.h>

static void check(spanwise_status status) {
  if (status == SPANWISE_OK) return;
  fprintf(stderr, "%s\n", spanwise_last_error());
  exit(EXIT_FAILURE);
}

int main(void) {
  const double a[] = {1, 2, 3, 4}, b[] = {5, 6, 7, 8};
  double c[4] = {0};
  const spanwise_matrix left = spanwise_row_major(a, SPANWISE_F64, SPANWISE_HOST, 2, 2, 2);
  const spanwise_matrix right = spanwise_row_major(b, SPANWISE_F64, SPANWISE_HOST, 2, 2, 2);
  const spanwise_matrix product = spanwise_row_major(c, SPANWISE_F64, SPANWISE_HOST, 2, 2, 2);

  spanwise_queue* queue = NULL;
  check(spanwise_queue_create(SPANWISE_AUTOMATIC, 0, &queue));
  check(spanwise_gemm(queue, 1, &left, &right, 0, &product, NULL));
  spanwise_queue_destroy(queue);
  printf("%g %g %g %g\n", c[0], c[1], c[2], c[3]);
  return 0;
}
