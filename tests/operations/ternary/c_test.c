/* Calls every C entry point from C, on the best device, with answers that can be done by hand. */
#include <math.h>
#include <spanwise/ternary.h>
#include <stdio.h>
#include <string.h>

static int failures;
static spanwise_queue* queue;

static void check(int holds, int line) {
  if (!holds) printf("line %d failed; the last error: %s\n", line, spanwise_last_error());
  failures += !holds;
}

#define CHECK(condition) check(condition, __LINE__)
#define RUN(call) CHECK((call) == SPANWISE_OK)
#define REFUSED(call, cause) \
  CHECK((call) == SPANWISE_INVALID_ARGUMENT && strstr(spanwise_last_error(), cause) != NULL)
#define TOO_LARGE(call, cause) \
  CHECK((call) == SPANWISE_OVERFLOW && strstr(spanwise_last_error(), cause) != NULL)

/* Good for the next few calls. */
static spanwise_tensor* matrix(const void* data, spanwise_type type, int64_t rows,
                               int64_t columns) {
  static spanwise_tensor made[8];
  static unsigned next;
  const int64_t extents[] = {rows, columns};
  made[++next % 8] = spanwise_dense_tensor(data, type, SPANWISE_HOST, 2, extents);
  return &made[next % 8];
}

static spanwise_tensor* vector(const void* data, spanwise_type type, int64_t size) {
  spanwise_tensor* result = matrix(data, type, 1, size);
  *result = spanwise_dense_tensor(data, type, SPANWISE_HOST, 1, &size);
  return result;
}

static void test_linear(void) {
  enum { k = 256, rows = 23 };
  /* Every weight is +1, and the scales are 1 to 5. */
  uint8_t i2s[k / 4 + 32] = {0}, transformers[k], w2a8[16 * k / 4];
  int8_t ones[k], levels[k];
  float master[k], x[k], y[rows], scale = 1;
  memset(i2s, 0xaa, k / 4);
  memcpy(i2s + k / 4, &scale, sizeof scale);
  memset(transformers, 0xaa, sizeof transformers);
  memset(w2a8, 0xff, sizeof w2a8);
  memset(ones, 1, sizeof ones);
  for (int j = 0; j < k; ++j) master[j] = 5, x[j] = j == 0 ? 127 : 1;

  spanwise_ternary_weights *parts[5] = {0}, *all = NULL;
  RUN(spanwise_ternary_import_gguf(queue, 36, i2s, sizeof i2s, 1, k, SPANWISE_I2S_BLOCKS_OF_128,
                                   &parts[0]));
  RUN(spanwise_ternary_import_transformers(queue, transformers, k, 4, k, 0.5F, SPANWISE_BITLINEAR,
                                           &parts[1]));
  RUN(spanwise_ternary_import_w2a8(queue, w2a8, sizeof w2a8, 16, k, 3, &parts[2]));
  RUN(spanwise_ternary_import_levels(queue, ones, 1, k, 4, &parts[3]));
  RUN(spanwise_ternary_import_master(queue, vector(master, SPANWISE_F32, k), &parts[4]));
  RUN(spanwise_ternary_stack(queue, (const spanwise_ternary_weights* const*)parts, 5, &all));
  for (int i = 0; i < 5; ++i) spanwise_ternary_weights_destroy(parts[i]);
  RUN(spanwise_ternary_linear(queue, vector(x, SPANWISE_F32, k), NULL, all,
                              vector(y, SPANWISE_F32, rows), SPANWISE_PATH_DEFAULT));
  CHECK(y[0] == 382 && y[4] == 2 * 382 && y[20] == 3 * 382 && y[21] == 4 * 382 && y[22] == 5 * 382);

  RUN(spanwise_ternary_quantise_weights(queue, vector(master, SPANWISE_F32, k),
                                        vector(levels, SPANWISE_I8, k), &scale));
  CHECK(scale == 5 && memcmp(levels, ones, k) == 0);
  RUN(spanwise_ternary_quantise_activations(queue, vector(x, SPANWISE_F32, k),
                                            vector(levels, SPANWISE_I8, k),
                                            vector(&scale, SPANWISE_F32, 1)));
  CHECK(scale == 1 && levels[0] == 127 && levels[1] == 1);

  /* The same levels from device memory, with another scale. */
  void* on_device = NULL;
  RUN(spanwise_allocate(queue, k, &on_device));
  RUN(spanwise_copy_to_device(queue, on_device, levels, k));
  spanwise_tensor resident = *vector(on_device, SPANWISE_I8, k);
  resident.memory = SPANWISE_DEVICE;
  scale = 2;
  RUN(spanwise_ternary_linear(queue, &resident, vector(&scale, SPANWISE_F32, 1), all,
                              vector(y, SPANWISE_F32, rows), SPANWISE_PATH_PORTABLE));
  CHECK(y[0] == 191);
  RUN(spanwise_free(queue, on_device));

  const spanwise_tensor out = *vector(y, SPANWISE_F32, rows);
  REFUSED(spanwise_ternary_linear(queue, NULL, NULL, all, &out, 0), "x is null");
  REFUSED(spanwise_ternary_linear(queue, vector(NULL, SPANWISE_F32, k), NULL, all, &out, 0),
          "null");
  REFUSED(spanwise_ternary_linear(queue, vector(x, SPANWISE_F64, k), NULL, all, &out, 0),
          "x->type is 0");
  REFUSED(spanwise_ternary_linear(queue, vector((char*)x + 1, SPANWISE_F32, k), NULL, all, &out, 0),
          "element size");
  REFUSED(spanwise_ternary_linear(queue, matrix(x, SPANWISE_F32, -1, k), NULL, all, &out, 0),
          "the extent -1");
  REFUSED(spanwise_ternary_linear(queue, vector(x, SPANWISE_F32, k), NULL, all, &out, 3),
          "path is 3");
  REFUSED(spanwise_ternary_import_gguf(queue, 36, i2s, sizeof i2s, 1, k, 7, &all), "the packing 7");
  TOO_LARGE(spanwise_ternary_import_gguf(queue, 36, i2s, SIZE_MAX, 1, k, 0, &all),
            "the count of bytes, 18446744073709551615,");
  TOO_LARGE(
      spanwise_ternary_stack(queue, (const spanwise_ternary_weights* const*)&all, (size_t)-2, &all),
      "the count of parts, 18446744073709551614,");
  REFUSED(spanwise_ternary_import_gguf(queue, 36, NULL, sizeof i2s, 1, k, 0, &all),
          "bytes is null");
  CHECK(y[0] == 191);
  spanwise_ternary_weights_destroy(all);
}

static void test_norm_and_attention(void) {
  const float x[] = {3, -3}, gamma[] = {2, 0.5F};
  float y[2], scale = 0;
  int8_t levels[2];
  RUN(spanwise_ternary_rms_norm(queue, vector(x, SPANWISE_F32, 2), vector(gamma, SPANWISE_F32, 2),
                                7, vector(y, SPANWISE_F32, 2)));
  CHECK(y[0] == 1.5F && y[1] == -0.375F);
  RUN(spanwise_ternary_rms_norm_quantise(
      queue, vector(x, SPANWISE_F32, 2), vector(gamma, SPANWISE_F32, 2), 7,
      vector(levels, SPANWISE_I8, 2), vector(&scale, SPANWISE_F32, 1)));
  CHECK(scale == 127 / 1.5F && levels[0] == 127 && levels[1] == -32);

  /* The count hides the last key, the mask the first, and causality the third from one query. */
  const float values[] = {1, 2, 6, 50}, zero = 0, mask[] = {-INFINITY, 0, 0, 0, -INFINITY, 0, 0, 0};
  const int32_t count = 3;
  const spanwise_attention_options options = {1, &zero, matrix(mask, SPANWISE_F32, 2, 4),
                                              vector(&count, SPANWISE_I32, 1)};
  RUN(spanwise_ternary_attention(
      queue, SPANWISE_HEAD_MAJOR, matrix(x, SPANWISE_F32, 2, 1), matrix(values, SPANWISE_F32, 4, 1),
      matrix(values, SPANWISE_F32, 4, 1), matrix(y, SPANWISE_F32, 2, 1), &options));
  CHECK(y[0] == 2 && y[1] == 4);
}

static void test_bitnet_rs(void) {
  const int8_t a[] = {-2, 3};
  const uint8_t b[] = {255, 1}, qk256[64] = {0x1b};
  const float x[] = {3, -3, 0.5F};
  uint8_t packed = 0;
  float y[3], scale = 0;
  RUN(spanwise_bitnet_rs_matmul_i2s(queue, vector(a, SPANWISE_I8, 2), matrix(b, SPANWISE_U8, 2, 1),
                                    vector(y, SPANWISE_F32, 1)));
  CHECK(y[0] == -507);
  RUN(spanwise_bitnet_rs_quantise(queue, SPANWISE_BITNET_RS_I2S, vector(x, SPANWISE_F32, 3),
                                  vector(&packed, SPANWISE_U8, 1),
                                  vector(&scale, SPANWISE_F32, 1)));
  CHECK(packed == 0x0d && scale == 2);
  RUN(spanwise_bitnet_rs_dequantise(queue, SPANWISE_BITNET_RS_I2S, vector(&packed, SPANWISE_U8, 1),
                                    vector(&scale, SPANWISE_F32, 1), vector(y, SPANWISE_F32, 3)));
  CHECK(y[0] == 2 && y[1] == -2 && y[2] == 0);
  RUN(spanwise_bitnet_rs_i2s_matmul_f32(
      queue, vector(x, SPANWISE_F32, 3), vector(&packed, SPANWISE_U8, 1),
      vector(&scale, SPANWISE_F32, 1), 32, vector(y, SPANWISE_F32, 1)));
  CHECK(y[0] == 12);
  RUN(spanwise_bitnet_rs_qk256_gemv(queue, vector(x, SPANWISE_F32, 3),
                                    vector(qk256, SPANWISE_U8, 64), vector(y, SPANWISE_F32, 1),
                                    NULL));
  CHECK(y[0] == 2.5F);
  RUN(spanwise_bitnet_rs_qk256_dequantise(queue, vector(qk256, SPANWISE_U8, 64),
                                          vector(&scale, SPANWISE_F32, 1),
                                          vector(y, SPANWISE_F32, 3)));
  CHECK(y[0] == 4 && y[1] == 2 && y[2] == -2);
}

int main(void) {
  RUN(spanwise_queue_create(SPANWISE_AUTOMATIC, 0, &queue));
  test_linear();
  test_norm_and_attention();
  test_bitnet_rs();
  spanwise_queue_destroy(queue);
  return failures != 0;
}
