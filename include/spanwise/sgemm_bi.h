/* The C interface of sgemm-bi 0.1.1, computed by spanwise. Link with -lsgemm_bi.
 *
 * Matrices are dense and row-major, in the memory of the engine's device. In a build without an
 * accelerator that device is the host. An engine may be used from several threads at once. */
#ifndef SPANWISE_SGEMM_BI_H
#define SPANWISE_SGEMM_BI_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

#define SGB_OK 0
#define SGB_ERR_CUDA 1             /* The device or driver failed, or there is no such device. */
#define SGB_ERR_UNCOVERED 2        /* Only for a fallback that SPANWISE_STRICT=1 forbids. */
#define SGB_ERR_DTYPE 3            /* A _tc call with SGB_F32. */
#define SGB_ERR_UNSUPPORTED_ARCH 4 /* The build has no code for this GPU. */
#define SGB_ERR_INVALID_ARG 5
#define SGB_ERR_PANIC 6 /* A defect in spanwise. */

#define SGB_F32 0
#define SGB_BF16 1
#define SGB_F16 2

/** A queue on one device. */
typedef struct SgbEngine SgbEngine;

/** One product of a layer whose X is m x k and whose W is k x n. */
typedef struct SgbGemm {
  uint64_t out, a, b; /**< Device addresses. */
  uint64_t bias;      /**< Of n f32 values, or 0. Only the forward calls use it. */
  int64_t m, k, n;    /**< Positive. */
  int32_t dtype;
  int32_t reserved; /**< Ignored. */
} SgbGemm;

/** Describes this thread's last failure. Never null, and valid until its next one. */
const char* sgb_last_error(void);

/** Makes an engine with a non-blocking stream in the device's primary context. */
int32_t sgb_engine_create(int32_t ordinal, SgbEngine** out);
/** Null is allowed. */
void sgb_engine_destroy(SgbEngine* engine);
int32_t sgb_engine_synchronize(const SgbEngine* engine);
/** The engine's CUstream; 0 for a null engine, and where work has finished when its call returns.
 */
uint64_t sgb_engine_stream(const SgbEngine* engine);
/** Only checks its arguments: the calls below can always be captured in a CUDA graph. */
int32_t sgb_presize_upcast_scratch(const SgbEngine* engine, int64_t a, int64_t b, int64_t c);

/** Y = X W + bias, with out = Y, a = X and b = W. */
int32_t sgb_forward(const SgbEngine* engine, const SgbGemm* gemm);
/** dW += X' dY, with out = dW, a = dY and b = X. dW is always f32. */
int32_t sgb_backward_dw(const SgbEngine* engine, const SgbGemm* gemm);
/** dX = dY W', with out = dX, a = dY and b = W. */
int32_t sgb_backward_dx(const SgbEngine* engine, const SgbGemm* gemm);

/** The same three in the tensor tier, for SGB_BF16 and SGB_F16. */
int32_t sgb_forward_tc(const SgbEngine* engine, const SgbGemm* gemm);
int32_t sgb_backward_dw_tc(const SgbEngine* engine, const SgbGemm* gemm);
int32_t sgb_backward_dx_tc(const SgbEngine* engine, const SgbGemm* gemm);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
