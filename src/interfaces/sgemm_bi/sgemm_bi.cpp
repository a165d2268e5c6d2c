// libsgemm_bi, over the C interface. Nothing here can throw.
#include <spanwise/sgemm_bi.h>
#include <spanwise/spanwise.h>

#include <cinttypes>
#include <cstdarg>
#include <cstdio>
#include <initializer_list>
#include <new>
#include <utility>

#include <spanwise/config.hpp>

struct SgbEngine {
  spanwise_queue* queue;
};

static_assert(sizeof(SgbGemm) == 64);

namespace {

thread_local char last_error[1024];

__attribute__((format(printf, 2, 3))) int32_t fail(int32_t status, const char* format, ...) {
  std::va_list values;
  va_start(values, format);
  std::vsnprintf(last_error, sizeof last_error, format, values);
  va_end(values);
  return status;
}

int32_t fail_on_null(const char* function, const char* name) {
  return fail(SGB_ERR_INVALID_ARG, "%s: %s is null", function, name);
}

int32_t translate(const char* function, spanwise_status status) {
  const auto as = [&](int32_t ours) {
    return fail(ours, "%s: %s", function, spanwise_last_error());
  };
  switch (status) {
    case SPANWISE_OK:
      return SGB_OK;
    case SPANWISE_INVALID_ARGUMENT:
    case SPANWISE_OVERLAP:
    case SPANWISE_OVERFLOW:
    case SPANWISE_WRONG_DEVICE:
      return as(SGB_ERR_INVALID_ARG);
    case SPANWISE_NO_IMAGE:
      return as(SGB_ERR_UNSUPPORTED_ARCH);
    case SPANWISE_FALLBACK_REFUSED:
      return as(SGB_ERR_UNCOVERED);
    case SPANWISE_INTERNAL:
      return as(SGB_ERR_PANIC);
    default:
      return as(SGB_ERR_CUDA);
  }
}

int32_t check(const char* function, const SgbEngine* engine, const SgbGemm* gemm,
              spanwise_tier tier) {
  if (engine == nullptr) return fail_on_null(function, "engine");
  if (gemm == nullptr) return fail_on_null(function, "gemm");
  for (const auto& [name, address] : {std::pair{"out", gemm->out}, {"a", gemm->a}, {"b", gemm->b}})
    if (address == 0) return fail_on_null(function, name);
  for (const auto& [name, size] : {std::pair{"m", gemm->m}, {"k", gemm->k}, {"n", gemm->n}})
    if (size <= 0)
      return fail(SGB_ERR_INVALID_ARG, "%s: %s is %" PRId64 "; it must be positive", function, name,
                  size);
  if (gemm->dtype < SGB_F32 || gemm->dtype > SGB_F16)
    return fail(SGB_ERR_INVALID_ARG, "%s: dtype is %" PRId32 "; it must be from 0 to 2", function,
                gemm->dtype);
  if (tier == SPANWISE_TIER_TENSOR && gemm->dtype == SGB_F32)
    return fail(SGB_ERR_DTYPE, "%s: dtype is SGB_F32; it must be SGB_BF16 or SGB_F16", function);
  return SGB_OK;
}

const void* pointer_to(uint64_t address) {
  // Sound: the interface passes pointers as integers, and spanwise_gemm checks the result.
  return reinterpret_cast<const void*>(address);
}

spanwise_matrix dense(uint64_t address, int32_t dtype, int64_t rows, int64_t columns) {
  constexpr spanwise_type types[] = {SPANWISE_F32, SPANWISE_BF16, SPANWISE_F16};
  return spanwise_row_major(pointer_to(address), types[dtype], SPANWISE_DEVICE, rows, columns,
                            columns);
}

struct product {
  spanwise_matrix left, right, out;
  double beta;
  uint64_t bias;
};

product forward(const SgbGemm& g) {
  return {dense(g.a, g.dtype, g.m, g.k), dense(g.b, g.dtype, g.k, g.n),
          dense(g.out, g.dtype, g.m, g.n), 0, g.bias};
}

product backward_dw(const SgbGemm& g) {
  return {spanwise_transposed(dense(g.b, g.dtype, g.m, g.k)), dense(g.a, g.dtype, g.m, g.n),
          dense(g.out, SGB_F32, g.k, g.n), 1, 0};
}

product backward_dx(const SgbGemm& g) {
  return {dense(g.a, g.dtype, g.m, g.n), spanwise_transposed(dense(g.b, g.dtype, g.k, g.n)),
          dense(g.out, g.dtype, g.m, g.k), 0, 0};
}

int32_t run(const char* function, const SgbEngine* engine, const SgbGemm* gemm,
            product (*describe)(const SgbGemm&), spanwise_tier tier) {
  if (const int32_t status = check(function, engine, gemm, tier); status != SGB_OK) return status;
  const product p = describe(*gemm);
  const spanwise_vector bias{pointer_to(p.bias), SPANWISE_F32, SPANWISE_DEVICE, p.out.columns, 1};
  const spanwise_gemm_options options{p.bias != 0 ? &bias : nullptr, tier, SPANWISE_PATH_DEFAULT};
  return translate(function,
                   spanwise_gemm(engine->queue, 1, &p.left, &p.right, p.beta, &p.out, &options));
}

}  // namespace

const char* sgb_last_error() { return last_error; }

int32_t sgb_engine_create(int32_t ordinal, SgbEngine** out) {
  if (out == nullptr) return fail_on_null(__func__, "out");
  if (ordinal < 0)
    return fail(SGB_ERR_INVALID_ARG, "%s: ordinal is %" PRId32 "; it must not be negative",
                __func__, ordinal);
  auto* const engine = new (std::nothrow) SgbEngine{};
  if (engine == nullptr) return fail(SGB_ERR_PANIC, "%s: out of host memory", __func__);
  const spanwise_status status = spanwise_queue_create(
      SPANWISE_TARGET_CPU ? SPANWISE_CPU : SPANWISE_GPU, ordinal, &engine->queue);
  if (status == SPANWISE_OK) {
    *out = engine;
  } else {
    delete engine;
  }
  return translate(__func__, status);
}

void sgb_engine_destroy(SgbEngine* engine) {
  if (engine != nullptr) spanwise_queue_destroy(engine->queue);
  delete engine;
}

int32_t sgb_engine_synchronize(const SgbEngine* engine) {
  if (engine == nullptr) return fail_on_null(__func__, "engine");
  return translate(__func__, spanwise_queue_wait(engine->queue));
}

uint64_t sgb_engine_stream(const SgbEngine* engine) {
  spanwise_queue_info info{};
  if (engine != nullptr) spanwise_queue_describe(engine->queue, &info);
  return reinterpret_cast<uint64_t>(info.native_stream);  // Sound: the caller casts it back.
}

int32_t sgb_presize_upcast_scratch(const SgbEngine* engine, int64_t a, int64_t b, int64_t c) {
  if (engine == nullptr) return fail_on_null(__func__, "engine");
  constexpr int64_t most_floats = INT64_MAX / sizeof(float);
  for (const int64_t count : {a, b, c})
    if (count < 0 || count > most_floats)
      return fail(SGB_ERR_INVALID_ARG, "%s: a count is %" PRId64 "; it must be from 0 to %" PRId64,
                  __func__, count, most_floats);
  return SGB_OK;
}

int32_t sgb_forward(const SgbEngine* engine, const SgbGemm* gemm) {
  return run(__func__, engine, gemm, forward, SPANWISE_TIER_EXACT);
}

int32_t sgb_backward_dw(const SgbEngine* engine, const SgbGemm* gemm) {
  return run(__func__, engine, gemm, backward_dw, SPANWISE_TIER_EXACT);
}

int32_t sgb_backward_dx(const SgbEngine* engine, const SgbGemm* gemm) {
  return run(__func__, engine, gemm, backward_dx, SPANWISE_TIER_EXACT);
}

int32_t sgb_forward_tc(const SgbEngine* engine, const SgbGemm* gemm) {
  return run(__func__, engine, gemm, forward, SPANWISE_TIER_TENSOR);
}

int32_t sgb_backward_dw_tc(const SgbEngine* engine, const SgbGemm* gemm) {
  return run(__func__, engine, gemm, backward_dw, SPANWISE_TIER_TENSOR);
}

int32_t sgb_backward_dx_tc(const SgbEngine* engine, const SgbGemm* gemm) {
  return run(__func__, engine, gemm, backward_dx, SPANWISE_TIER_TENSOR);
}
