/* A forward pass through the sgemm-bi interface. Device memory can come from anywhere, such as
 * cudaMalloc; taking it from spanwise lets this example run on every back end. */
#include <sgemm_bi.h>
#include <spanwise/spanwise.h>
#include <stdio.h>
#include <stdlib.h>

static void check(int32_t status, const char* (*last_error)(void)) {
  if (status == 0) return;
  fprintf(stderr, "%s\n", last_error());
  exit(EXIT_FAILURE);
}

int main(void) {
  struct layer {
    float x[4], w[4], y[4];
  } host = {{1, 2, 3, 4}, {5, 6, 7, 8}, {0}};

  SgbEngine* engine = NULL;
  spanwise_queue* queue = NULL;
  void* memory = NULL;
  check(sgb_engine_create(0, &engine), sgb_last_error);
  check(spanwise_queue_create(SPANWISE_AUTOMATIC, 0, &queue), spanwise_last_error);
  check(spanwise_allocate(queue, sizeof host, &memory), spanwise_last_error);
  check(spanwise_copy_to_device(queue, memory, &host, sizeof host), spanwise_last_error);

  const struct layer* device = memory;
  const SgbGemm forward = {.out = (uintptr_t)device->y,
                           .a = (uintptr_t)device->x,
                           .b = (uintptr_t)device->w,
                           .m = 2,
                           .k = 2,
                           .n = 2,
                           .dtype = SGB_F32};
  check(sgb_forward(engine, &forward), sgb_last_error);
  check(sgb_engine_synchronize(engine), sgb_last_error);

  check(spanwise_copy_to_host(queue, host.y, device->y, sizeof host.y), spanwise_last_error);
  check(spanwise_free(queue, memory), spanwise_last_error);
  spanwise_queue_destroy(queue);
  sgb_engine_destroy(engine);
  printf("%g %g %g %g\n", host.y[0], host.y[1], host.y[2], host.y[3]);
  return 0;
}
