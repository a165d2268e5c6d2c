/* The C interface of spanwise: queues, memory, GEMM, conversions and reductions.
 *
 * Valid C99, and needs no OpenMP flag. Link with -lspanwise. Every function may be called from any
 * thread. One that returns a status leaves its outputs untouched when it refuses its arguments. */
#ifndef SPANWISE_SPANWISE_H
#define SPANWISE_SPANWISE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/** Of the library that is loaded, such as "0.1.0". */
const char* spanwise_version(void);

/* Errors and warnings */

/** SPANWISE_OK, or why a call failed. Later versions may add codes. */
typedef int32_t spanwise_status;
enum {
  SPANWISE_OK = 0,
  SPANWISE_INVALID_ARGUMENT = 1, /**< A pointer, size, stride, type or option breaks a rule. */
  SPANWISE_OVERLAP = 2,          /**< An output shares memory with itself or another argument. */
  SPANWISE_OVERFLOW = 3,         /**< A size or count is beyond its limit. */
  SPANWISE_WRONG_DEVICE = 4,     /**< Device memory is not the queue's device's. */
  SPANWISE_NO_DEVICE = 5,        /**< The back end was not built, or has no driver or device. */
  SPANWISE_NO_IMAGE = 6,         /**< The library holds no code that this device can run. */
  SPANWISE_OUT_OF_MEMORY = 7,    /**< The device or the host is full. */
  SPANWISE_KERNEL_FAILURE = 8,   /**< A kernel found a fault in its data. */
  SPANWISE_DEVICE_FAILURE = 9,   /**< The driver reported an error; the device may be lost. */
  SPANWISE_INTERNAL = 10,        /**< A defect in spanwise. */
  SPANWISE_FALLBACK_REFUSED = 11 /**< Only a slower way was left, and SPANWISE_STRICT is 1. */
};

/** Describes this thread's last failure. Never null, and valid until its next one. */
const char* spanwise_last_error(void);

/** Gets one line of text, on the thread whose call had to take a slower way. */
typedef void (*spanwise_warning_handler)(const char* message, void* context);

/** Replaces the process's handler, which hears of each kind of fallback once. Null restores the
 * default, which writes to standard error. */
spanwise_status spanwise_set_warning_handler(spanwise_warning_handler handler, void* context);

/* Queues */

/** What a queue runs on. */
typedef int32_t spanwise_backend;
enum {
  SPANWISE_AUTOMATIC = 0, /**< This build's accelerator if it can be used, otherwise the CPU. */
  SPANWISE_CPU = 1,
  SPANWISE_GPU = 2, /**< This build's accelerator, whichever kind it is. */
  SPANWISE_CUDA = 3,
  SPANWISE_HIP = 4,
  SPANWISE_EMULATED = 5
};

/** An ordered line of work for one device. */
typedef struct spanwise_queue spanwise_queue;

/** The texts live as long as the queue. */
typedef struct spanwise_queue_info {
  spanwise_backend backend; /**< Never SPANWISE_AUTOMATIC or SPANWISE_GPU. */
  int32_t device_number;
  const char* device_name;
  const char* fallback_reason; /**< Why SPANWISE_AUTOMATIC chose the CPU; otherwise empty. */
  void* native_stream;         /**< The cudaStream_t or hipStream_t of its work, or null. */
} spanwise_queue_info;

/** SPANWISE_NO_DEVICE or SPANWISE_NO_IMAGE if the device cannot be used. Only SPANWISE_AUTOMATIC
 * settles for the CPU instead. */
spanwise_status spanwise_queue_create(spanwise_backend backend, int32_t device_number,
                                      spanwise_queue** queue);
/** Waits for the queue's work. Null is allowed. */
void spanwise_queue_destroy(spanwise_queue* queue);
/** Returns when all work so far has finished, with the status of any that failed. */
spanwise_status spanwise_queue_wait(const spanwise_queue* queue);
/** Waits for nothing. */
spanwise_status spanwise_queue_describe(const spanwise_queue* queue, spanwise_queue_info* info);

/* Memory */

/** Uninitialised memory of the queue's device, aligned to 256 bytes. Zero bytes give null. */
spanwise_status spanwise_allocate(const spanwise_queue* queue, size_t bytes, void** memory);
/** Frees what spanwise_allocate gave, after the queue's work so far. Null is allowed. */
spanwise_status spanwise_free(const spanwise_queue* queue, void* memory);
/** Both copies follow the queue's work so far, and have finished when they return. */
spanwise_status spanwise_copy_to_device(const spanwise_queue* queue, void* device, const void* host,
                                        size_t bytes);
spanwise_status spanwise_copy_to_host(const spanwise_queue* queue, void* host, const void* device,
                                      size_t bytes);

/* Vectors and matrices */

/** An element type. */
typedef int32_t spanwise_type;
enum { SPANWISE_F64 = 0, SPANWISE_F32 = 1, SPANWISE_BF16 = 2, SPANWISE_F16 = 3 };

/** Where an argument's elements are. */
typedef int32_t spanwise_memory;
enum {
  /** Copied as needed. A call with such an argument has finished when it returns. */
  SPANWISE_HOST = 0,
  /** From spanwise_allocate, cudaMalloc or the like. Used in place, and the call may return early.
   */
  SPANWISE_DEVICE = 1
};

/** Strides count elements. `data` is aligned for its type; an output's is written through. */
typedef struct spanwise_vector {
  const void* data;
  spanwise_type type;
  spanwise_memory memory;
  int64_t size, stride;
} spanwise_vector;

/** Element (i, j) of matrix b is data[b * batch_stride + i * row_stride + j * column_stride]. */
typedef struct spanwise_matrix {
  const void* data;
  spanwise_type type;
  spanwise_memory memory;
  int64_t batches, rows, columns;
  int64_t batch_stride, row_stride, column_stride;
} spanwise_matrix;

/** One matrix whose rows start `leading` elements apart, as in C. */
static inline spanwise_matrix spanwise_row_major(const void* data, spanwise_type type,
                                                 spanwise_memory memory, int64_t rows,
                                                 int64_t columns, int64_t leading) {
  const spanwise_matrix matrix = {data, type, memory, 1, rows, columns, 0, leading, 1};
  return matrix;
}

/** One matrix whose columns start `leading` elements apart, as in Fortran. */
static inline spanwise_matrix spanwise_column_major(const void* data, spanwise_type type,
                                                    spanwise_memory memory, int64_t rows,
                                                    int64_t columns, int64_t leading) {
  const spanwise_matrix matrix = {data, type, memory, 1, rows, columns, 0, 1, leading};
  return matrix;
}

/** The same memory, with each matrix transposed. */
static inline spanwise_matrix spanwise_transposed(spanwise_matrix matrix) {
  spanwise_matrix result = matrix;
  result.rows = matrix.columns;
  result.columns = matrix.rows;
  result.row_stride = matrix.column_stride;
  result.column_stride = matrix.row_stride;
  return result;
}

/* GEMM */

/** Exact has the same bits everywhere. Tensor, for 16-bit inputs, does within a GPU family. */
typedef int32_t spanwise_tier;
enum { SPANWISE_TIER_EXACT = 0, SPANWISE_TIER_TENSOR = 1 };

/** Which family of kernels to use. */
typedef int32_t spanwise_path;
enum {
  SPANWISE_PATH_DEFAULT = 0, /**< Native if the build has it for the device, otherwise portable. */
  SPANWISE_PATH_PORTABLE = 1,
  SPANWISE_PATH_NATIVE = 2
};

/** All zeros, like a null pointer in its place, gives the defaults. */
typedef struct spanwise_gemm_options {
  /** Null, or one value for each column of C, with stride 1: f64 for f64 inputs, otherwise f32. */
  const spanwise_vector* bias;
  spanwise_tier tier;
  spanwise_path path;
} spanwise_gemm_options;

/** The answer of spanwise_query_gemm. */
typedef struct spanwise_gemm_choice {
  const char* kernel_name; /**< Lives as long as the library. */
  spanwise_tier tier;      /**< Exact where the tensor tier has no matrix units to run on. */
  spanwise_path path;      /**< Portable or native. */
} spanwise_gemm_choice;

/** C = alpha A B + beta C + bias. A and B have one type; C has it too, or f32 for bf16 and f16.
 * An input has as many matrices as C, or one that serves them all. With beta = 0, C is not read;
 * with alpha = 0, A and B are not. */
spanwise_status spanwise_gemm(const spanwise_queue* queue, double alpha, const spanwise_matrix* a,
                              const spanwise_matrix* b, double beta, const spanwise_matrix* c,
                              const spanwise_gemm_options* options);

/** What spanwise_gemm would run for the same arguments. Moves no data and runs nothing. */
spanwise_status spanwise_query_gemm(const spanwise_queue* queue, double alpha,
                                    const spanwise_matrix* a, const spanwise_matrix* b, double beta,
                                    const spanwise_matrix* c, const spanwise_gemm_options* options,
                                    spanwise_gemm_choice* choice);

/* Conversions */

/** Between two different types of f32, bf16 and f16, rounding to nearest even. The sizes match. */
spanwise_status spanwise_convert(const spanwise_queue* queue, const spanwise_vector* from,
                                 const spanwise_vector* to);

/* Reductions of f64 or f32 vectors, with the bits of `reduce` in C++. Each has finished when it
 * returns. An f32 result is widened, which is exact. */

/** Of no values, +0. */
spanwise_status spanwise_sum(const spanwise_queue* queue, const spanwise_vector* x, double* result);
/** Does not depend on the order of the values either. */
spanwise_status spanwise_reproducible_sum(const spanwise_queue* queue, const spanwise_vector* x,
                                          double* result);
/** The sum of the rounded products. x and y have one type and one size. */
spanwise_status spanwise_dot(const spanwise_queue* queue, const spanwise_vector* x,
                             const spanwise_vector* y, double* result);
/** Of no values, +infinity. */
spanwise_status spanwise_min(const spanwise_queue* queue, const spanwise_vector* x, double* result);
/** Of no values, -infinity. */
spanwise_status spanwise_max(const spanwise_queue* queue, const spanwise_vector* x, double* result);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
