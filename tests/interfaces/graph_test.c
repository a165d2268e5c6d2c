/* Runs the sgemm-bi triad from C on memory from cudaMalloc: directly, and then as a CUDA graph that
 * was captured before any kernel had run. Small integers keep every sum exact in both tiers. */
#include <cuda_runtime_api.h>
#include <sgemm_bi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A long k makes the kernels ask for more workspace than a queue keeps at hand. */
enum { m = 192, k = 5 * 4096, n = 320, replays = 2, skipped = 77 };

#define REQUIRE(condition) require(condition, #condition)

static void require(int holds, const char* text) {
  if (holds) return;
  fprintf(stderr, "failed: %s\nsgemm-bi: %s\nCUDA: %s\n", text, sgb_last_error(),
          cudaGetErrorString(cudaGetLastError()));
  exit(EXIT_FAILURE);
}

static uint16_t bf16_of(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return (uint16_t)((bits + 0x7fff + ((bits >> 16) & 1)) >> 16);
}

/* The input of each matrix is -1, 0 or 1, from its place and the matrix's own salt. */
enum { x_salt = 1, w_salt, dy_salt };
static float input(uint32_t salt, int index) {
  return (float)((((uint32_t)index * (uint32_t)index + salt * 40503U + (uint32_t)index) *
                      2654435761U >>
                  16) %
                 3) -
         1;
}

static uint64_t allocate(size_t bytes) {
  void* memory = NULL;
  REQUIRE(cudaMalloc(&memory, bytes) == cudaSuccess);
  return (uintptr_t)memory;
}

static uint64_t upload(uint32_t salt, int count) {
  static uint16_t values[k * n];
  for (int i = 0; i < count; ++i) values[i] = bf16_of(input(salt, i));
  const uint64_t address = allocate(count * sizeof *values);
  REQUIRE(cudaMemcpy((void*)address, values, count * sizeof *values, cudaMemcpyHostToDevice) ==
          cudaSuccess);
  return address;
}

static SgbGemm forward, backward_dw, backward_dx;

static void clear_outputs(cudaStream_t stream) {
  REQUIRE(cudaMemsetAsync((void*)forward.out, 0xff, sizeof(uint16_t) * m * n, stream) ==
          cudaSuccess);
  REQUIRE(cudaMemsetAsync((void*)backward_dw.out, 0, sizeof(float) * k * n, stream) == cudaSuccess);
  REQUIRE(cudaMemsetAsync((void*)backward_dx.out, 0xff, sizeof(uint16_t) * m * k, stream) ==
          cudaSuccess);
}

static void enqueue_triad(const SgbEngine* engine, int tensor_tier) {
  REQUIRE((tensor_tier ? sgb_forward_tc : sgb_forward)(engine, &forward) == SGB_OK);
  REQUIRE((tensor_tier ? sgb_backward_dw_tc : sgb_backward_dw)(engine, &backward_dw) == SGB_OK);
  REQUIRE((tensor_tier ? sgb_backward_dx_tc : sgb_backward_dx)(engine, &backward_dx) == SGB_OK);
}

static float dot(int count, uint32_t left, int left_first, int left_step, uint32_t right,
                 int right_first, int right_step) {
  float sum = 0;
  for (int l = 0; l < count; ++l)
    sum += input(left, left_first + l * left_step) * input(right, right_first + l * right_step);
  return sum;
}

static void check_outputs(const SgbEngine* engine, int accumulations) {
  static uint16_t y[m * n], dx[m * k];
  static float dw[k * n];
  REQUIRE(sgb_engine_synchronize(engine) == SGB_OK);
  REQUIRE(cudaMemcpy(y, (void*)forward.out, sizeof y, cudaMemcpyDeviceToHost) == cudaSuccess);
  REQUIRE(cudaMemcpy(dw, (void*)backward_dw.out, sizeof dw, cudaMemcpyDeviceToHost) == cudaSuccess);
  REQUIRE(cudaMemcpy(dx, (void*)backward_dx.out, sizeof dx, cudaMemcpyDeviceToHost) == cudaSuccess);
  for (int sample = 0; sample <= 500; ++sample) {
    const int i = m - 1 - sample * 7 % m, l = k - 1 - sample * 41 % k, j = n - 1 - sample * 3 % n;
    REQUIRE(y[i * n + j] == bf16_of(dot(k, x_salt, i * k, 1, w_salt, j, n)));
    REQUIRE(dw[l * n + j] == (float)accumulations * dot(m, x_salt, l, k, dy_salt, j, n));
    REQUIRE(dx[i * k + l] == bf16_of(dot(n, dy_salt, i * n, 1, w_salt, l * n, 1)));
  }
}

int main(void) {
  SgbEngine* engine = NULL;
  if (sgb_engine_create(0, &engine) != SGB_OK) {
    const char* required = getenv("SPANWISE_REQUIRE_GPU");
    REQUIRE(required == NULL || strcmp(required, "1") != 0);
    printf("skipped: %s\n", sgb_last_error());
    return skipped;
  }
  cudaStream_t stream = (cudaStream_t)sgb_engine_stream(engine);
  const uint64_t x = upload(x_salt, m * k), w = upload(w_salt, k * n), dy = upload(dy_salt, m * n);
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  forward = (SgbGemm){allocate(sizeof(uint16_t) * m * n), x, w, 0, m, k, n, SGB_BF16, 0};
  backward_dw = (SgbGemm){allocate(sizeof(float) * k * n), dy, x, 0, m, k, n, SGB_BF16, 0};
  backward_dx = (SgbGemm){allocate(sizeof(uint16_t) * m * k), dy, w, 0, m, k, n, SGB_BF16, 0};
  REQUIRE(sgb_presize_upcast_scratch(engine, (int64_t)m * k, (int64_t)k * n, (int64_t)m * k) ==
          SGB_OK);

  for (int tensor_tier = 0; tensor_tier < 2; ++tensor_tier) {
    cudaGraph_t graph = NULL;
    cudaGraphExec_t runnable = NULL;
    REQUIRE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
    enqueue_triad(engine, tensor_tier);
    REQUIRE(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
    REQUIRE(cudaGraphInstantiateWithFlags(&runnable, graph, 0) == cudaSuccess);

    clear_outputs(stream);
    enqueue_triad(engine, tensor_tier);
    check_outputs(engine, 1);

    clear_outputs(stream);
    for (int i = 0; i < replays; ++i) REQUIRE(cudaGraphLaunch(runnable, stream) == cudaSuccess);
    check_outputs(engine, replays);
    REQUIRE(cudaGraphExecDestroy(runnable) == cudaSuccess &&
            cudaGraphDestroy(graph) == cudaSuccess);
  }
  sgb_engine_destroy(engine);
  return 0;
}
