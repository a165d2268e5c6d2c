/* This is the C interface of sgemm-bi 0.1.1, computed by spanwise. Link with `-lsgemm_bi`.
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

#define SGB_OK 0                   /**< The call succeeded. */
#define SGB_ERR_CUDA 1             /**< The device or driver failed, or there is no such device. */
#define SGB_ERR_UNCOVERED 2        /**< SPANWISE_STRICT=1 forbade a fallback. */
#define SGB_ERR_DTYPE 3            /**< A tensor-tier call was given SGB_F32. */
#define SGB_ERR_UNSUPPORTED_ARCH 4 /**< The build has no code for this GPU. */
#define SGB_ERR_INVALID_ARG 5      /**< A pointer, size or type breaks a rule. */
#define SGB_ERR_PANIC 6            /**< spanwise has a defect. */

#define SGB_F32 0  /**< The elements are floats. */
#define SGB_BF16 1 /**< The elements are bfloat16. */
#define SGB_F16 2  /**< The elements are IEEE binary16. */

/** An engine is a queue on one device. */
typedef struct SgbEngine SgbEngine;

/** This describes one product of a layer whose X is m x k and whose W is k x n. */
typedef struct SgbGemm {
  uint64_t out, a, b; /**< These are the device addresses of the matrices. */
  uint64_t bias;      /**< This is 0, or for a forward call the address of n floats. */
  int64_t m, k, n;    /**< These sizes must be positive. */
  int32_t dtype;      /**< This is SGB_F32, SGB_BF16 or SGB_F16. */
  int32_t reserved;   /**< This is ignored. */
} SgbGemm;

/** Describes this thread's last failure. The text is never null, and lasts until the next one. */
const char* sgb_last_error(void);

/** Makes an engine with a non-blocking stream in the device's primary context. */
int32_t sgb_engine_create(int32_t ordinal, SgbEngine** out);
/** Destroys an engine, which may be null. */
void sgb_engine_destroy(SgbEngine* engine);
/** Returns when all the engine's work so far has finished. */
int32_t sgb_engine_synchronize(const SgbEngine* engine);
/** Returns the engine's CUstream. That is 0 for a null engine, and on a device where work has
 * finished when its call returns. */
uint64_t sgb_engine_stream(const SgbEngine* engine);
/** Only checks its arguments, because the products can always be captured in a CUDA graph. */
int32_t sgb_presize_upcast_scratch(const SgbEngine* engine, int64_t a, int64_t b, int64_t c);

/** Computes Y = X W + bias, with out = Y, a = X and b = W. */
int32_t sgb_forward(const SgbEngine* engine, const SgbGemm* gemm);
/** Adds X transposed times dY to dW, with out = dW, a = dY and b = X. dW is always float. */
int32_t sgb_backward_dw(const SgbEngine* engine, const SgbGemm* gemm);
/** Computes dX as dY times W transposed, with out = dX, a = dY and b = W. */
int32_t sgb_backward_dx(const SgbEngine* engine, const SgbGemm* gemm);

/** Does `sgb_forward` in the tensor tier, for SGB_BF16 or SGB_F16. */
int32_t sgb_forward_tc(const SgbEngine* engine, const SgbGemm* gemm);
/** Does `sgb_backward_dw` in the tensor tier, for SGB_BF16 or SGB_F16. */
int32_t sgb_backward_dw_tc(const SgbEngine* engine, const SgbGemm* gemm);
/** Does `sgb_backward_dx` in the tensor tier, for SGB_BF16 or SGB_F16. */
int32_t sgb_backward_dx_tc(const SgbEngine* engine, const SgbGemm* gemm);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
