/* The C interface of spanwise has queues, memory, GEMM, conversions and reductions. It is valid
 * C99, and needs no OpenMP flag. Link with `-lspanwise`.
 *
 * Every function may be called from any thread. One that returns a status leaves its outputs
 * untouched when it refuses its arguments. */
#ifndef SPANWISE_SPANWISE_H
#define SPANWISE_SPANWISE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/** Returns the version of the library that is loaded, such as "0.2.0". */
const char* spanwise_version(void);

/* Errors and warnings */

/** A status is SPANWISE_OK, or says why a call failed. Later versions may add codes. */
typedef int32_t spanwise_status;
enum {
  SPANWISE_OK = 0,               /**< The call succeeded. */
  SPANWISE_INVALID_ARGUMENT = 1, /**< A pointer, size, stride, type or option breaks a rule. */
  SPANWISE_OVERLAP = 2,          /**< An output shares memory with itself or another argument. */
  SPANWISE_OVERFLOW = 3,         /**< A size or count is beyond its limit. */
  SPANWISE_WRONG_DEVICE = 4,     /**< Device memory is not the queue's device's. */
  SPANWISE_NO_DEVICE = 5,        /**< The back end was not built, or has no driver or device. */
  SPANWISE_NO_IMAGE = 6,         /**< The library holds no code that this device can run. */
  SPANWISE_OUT_OF_MEMORY = 7,    /**< The device or the host is full. */
  SPANWISE_KERNEL_FAILURE = 8,   /**< A kernel found a fault in its data. */
  SPANWISE_DEVICE_FAILURE = 9,   /**< The driver reported an error; the device may be lost. */
  SPANWISE_INTERNAL = 10,        /**< spanwise has a defect. */
  SPANWISE_FALLBACK_REFUSED = 11 /**< Only a slower way was left, and SPANWISE_STRICT is 1. */
};

/** Describes this thread's last failure. The text is never null, and lasts until the next one. */
const char* spanwise_last_error(void);

/** A handler gets one line of text, on the thread whose call had to take a slower way. */
typedef void (*spanwise_warning_handler)(const char* message, void* context);

/** Replaces the process's handler, which hears of each kind of fallback once. Null restores the
 * default, which writes to standard error. */
spanwise_status spanwise_set_warning_handler(spanwise_warning_handler handler, void* context);

/* Queues */

/** A back end is a kind of device that a queue can run on. */
typedef int32_t spanwise_backend;
enum {
  SPANWISE_AUTOMATIC = 0, /**< This takes the accelerator if it can be used, and else the CPU. */
  SPANWISE_CPU = 1,       /**< Kernels run on host threads. */
  SPANWISE_GPU = 2,       /**< This takes the build's accelerator, whichever kind it is. */
  SPANWISE_CUDA = 3,      /**< Kernels run on an NVIDIA GPU. */
  SPANWISE_HIP = 4,       /**< Kernels run on an AMD GPU. */
  SPANWISE_EMULATED = 5   /**< Kernels run on a CPU device that has memory of its own. */
};

/** A queue is an ordered line of work for one device. */
typedef struct spanwise_queue spanwise_queue;

/** This describes a queue. Its texts live as long as the queue. */
typedef struct spanwise_queue_info {
  spanwise_backend backend;    /**< This is never SPANWISE_AUTOMATIC or SPANWISE_GPU. */
  int32_t device_number;       /**< This is the number among that back end's devices. */
  const char* device_name;     /**< This is the device's name for people to read. */
  const char* fallback_reason; /**< This says why SPANWISE_AUTOMATIC chose the CPU, or is empty. */
  void* native_stream;         /**< This is the queue's cudaStream_t or hipStream_t, or null. */
} spanwise_queue_info;

/** Makes a queue. If the device cannot be used, it returns SPANWISE_NO_DEVICE or SPANWISE_NO_IMAGE.
 * Only SPANWISE_AUTOMATIC settles for the CPU instead. */
spanwise_status spanwise_queue_create(spanwise_backend backend, int32_t device_number,
                                      spanwise_queue** queue);
/** Waits for the queue's work, and destroys the queue, which may be null. */
void spanwise_queue_destroy(spanwise_queue* queue);
/** Returns when all work so far has finished, with the status of any that failed. */
spanwise_status spanwise_queue_wait(const spanwise_queue* queue);
/** Fills in `info`, without waiting for the queue. */
spanwise_status spanwise_queue_describe(const spanwise_queue* queue, spanwise_queue_info* info);

/* Memory */

/** Allocates uninitialised memory on the queue's device, aligned to 256 bytes. Zero bytes give
 * null. */
spanwise_status spanwise_allocate(const spanwise_queue* queue, size_t bytes, void** memory);
/** Frees what `spanwise_allocate` gave, after the queue's work so far. `memory` may be null. */
spanwise_status spanwise_free(const spanwise_queue* queue, void* memory);
/** Copies to the device after the queue's work so far, and returns when the copy has finished. */
spanwise_status spanwise_copy_to_device(const spanwise_queue* queue, void* device, const void* host,
                                        size_t bytes);
/** Copies to the host after the queue's work so far, and returns when the copy has finished. */
spanwise_status spanwise_copy_to_host(const spanwise_queue* queue, void* host, const void* device,
                                      size_t bytes);

/* Vectors and matrices */

/** This names the type of an argument's elements. */
typedef int32_t spanwise_type;
enum {
  SPANWISE_F64 = 0,  /**< The elements are doubles. */
  SPANWISE_F32 = 1,  /**< The elements are floats. */
  SPANWISE_BF16 = 2, /**< The elements are bfloat16. */
  SPANWISE_F16 = 3,  /**< The elements are IEEE binary16. */
  SPANWISE_C64 = 7,  /**< The elements are complex: two doubles each, the real part first. */
  SPANWISE_C32 = 8   /**< The elements are complex: two floats each, the real part first. */
};

/** This says where an argument's elements are. */
typedef int32_t spanwise_memory;
enum {
  /** They are on the host, and are copied as needed. The call has finished when it returns. */
  SPANWISE_HOST = 0,
  /** They are on the device, from `spanwise_allocate`, `cudaMalloc` or the like, and are used in
   * place. The call may return before it has finished. */
  SPANWISE_DEVICE = 1
};

/** This describes a vector, as an input or an output. */
typedef struct spanwise_vector {
  const void* data;       /**< This is aligned for its type. An output is written through it. */
  spanwise_type type;     /**< This is the type of the elements. */
  spanwise_memory memory; /**< This says where they are. */
  int64_t size, stride;   /**< These are their number and their distance, in elements. */
} spanwise_vector;

/** This describes a matrix or a batch of them. Element (i, j) of matrix b is
 * `data[b * batch_stride + i * row_stride + j * column_stride]`. */
typedef struct spanwise_matrix {
  /** This is aligned for its type. An output is written through it. */
  const void* data;
  /** This is the type of the elements. */
  spanwise_type type;
  /** This says where they are. */
  spanwise_memory memory;
  /** These are the number of matrices and the size of each. */
  int64_t batches, rows, columns;
  /** These distances count elements. */
  int64_t batch_stride, row_stride, column_stride;
} spanwise_matrix;

/** Describes one matrix whose rows start `leading` elements apart, as in C. */
static inline spanwise_matrix spanwise_row_major(const void* data, spanwise_type type,
                                                 spanwise_memory memory, int64_t rows,
                                                 int64_t columns, int64_t leading) {
  const spanwise_matrix matrix = {data, type, memory, 1, rows, columns, 0, leading, 1};
  return matrix;
}

/** Describes one matrix whose columns start `leading` elements apart, as in Fortran. */
static inline spanwise_matrix spanwise_column_major(const void* data, spanwise_type type,
                                                    spanwise_memory memory, int64_t rows,
                                                    int64_t columns, int64_t leading) {
  const spanwise_matrix matrix = {data, type, memory, 1, rows, columns, 0, 1, leading};
  return matrix;
}

/** Describes the same memory, with each matrix transposed. */
static inline spanwise_matrix spanwise_transposed(spanwise_matrix matrix) {
  spanwise_matrix result = matrix;
  result.rows = matrix.columns;
  result.columns = matrix.rows;
  result.row_stride = matrix.column_stride;
  result.column_stride = matrix.row_stride;
  return result;
}

/* GEMM */

/** A tier says what is promised about the bits of a product. */
typedef int32_t spanwise_tier;
enum {
  SPANWISE_TIER_EXACT = 0, /**< The result has the same bits everywhere. */
  SPANWISE_TIER_TENSOR = 1 /**< 16-bit inputs use tensor cores. Bits agree within a GPU family. */
};

/** A path says which family of kernels to use. */
typedef int32_t spanwise_path;
enum {
  SPANWISE_PATH_DEFAULT = 0,  /**< This is native if the device has such a kernel, else portable. */
  SPANWISE_PATH_PORTABLE = 1, /**< This is the kernel that is written once for every back end. */
  SPANWISE_PATH_NATIVE = 2    /**< This is the hand-tuned kernel. */
};

/** These are the options of `spanwise_gemm`. All zeros give the defaults, as a null pointer
 * does. */
typedef struct spanwise_gemm_options {
  /** This is null, or has a value for each column of C, with stride 1. The values are f64 for f64
   * inputs, and otherwise f32. */
  const spanwise_vector* bias;
  spanwise_tier tier; /**< This chooses the tier. */
  spanwise_path path; /**< This chooses the family of kernels. */
} spanwise_gemm_options;

/** This describes the kernel that a product would run. */
typedef struct spanwise_gemm_choice {
  const char* kernel_name; /**< This names the kernel. It lives as long as the library. */
  spanwise_tier tier;      /**< This is exact if the tensor tier has no tensor cores to run on. */
  spanwise_path path;      /**< This is portable or native. */
} spanwise_gemm_choice;

/** Computes C = alpha A B + beta C + bias. A and B have one type, and C has it too, or f32 for bf16
 * and f16. An input has as many matrices as C, or one that serves them all. If beta is 0, C is not
 * read, and if alpha is 0, A and B are not. */
spanwise_status spanwise_gemm(const spanwise_queue* queue, double alpha, const spanwise_matrix* a,
                              const spanwise_matrix* b, double beta, const spanwise_matrix* c,
                              const spanwise_gemm_options* options);

/** This is a complex alpha or beta. */
typedef struct spanwise_complex {
  double re, im; /**< These are its real and its imaginary part. */
} spanwise_complex;

/** Does what `spanwise_gemm` does, with a complex alpha and beta. If `conjugate_a` is not 0, A is
 * used as its complex conjugate, and likewise for B. A complex product has no bias. If the matrices
 * are real, alpha and beta must be so too. */
spanwise_status spanwise_complex_gemm(const spanwise_queue* queue, spanwise_complex alpha,
                                      const spanwise_matrix* a, int32_t conjugate_a,
                                      const spanwise_matrix* b, int32_t conjugate_b,
                                      spanwise_complex beta, const spanwise_matrix* c,
                                      const spanwise_gemm_options* options);

/** Finds the kernel that `spanwise_gemm` would run for the same arguments. It moves no data and
 * runs nothing. */
spanwise_status spanwise_query_gemm(const spanwise_queue* queue, double alpha,
                                    const spanwise_matrix* a, const spanwise_matrix* b, double beta,
                                    const spanwise_matrix* c, const spanwise_gemm_options* options,
                                    spanwise_gemm_choice* choice);

/* Conversions */

/** Converts a vector of f32, bf16 or f16 to another of those types, rounding to nearest even. The
 * sizes must match. */
spanwise_status spanwise_convert(const spanwise_queue* queue, const spanwise_vector* from,
                                 const spanwise_vector* to);

/* Reductions */

/** Sums an f64 or f32 vector, with the bits of `reduce` in C++. The sum of no values is +0. Like
 * the other reductions, it has finished when it returns, and it widens an f32 result exactly. */
spanwise_status spanwise_sum(const spanwise_queue* queue, const spanwise_vector* x, double* result);
/** Sums an f64 or f32 vector, with bits that do not depend on the order of the values. */
spanwise_status spanwise_reproducible_sum(const spanwise_queue* queue, const spanwise_vector* x,
                                          double* result);
/** Sums the rounded products of x and y, which have one type and one size. */
spanwise_status spanwise_dot(const spanwise_queue* queue, const spanwise_vector* x,
                             const spanwise_vector* y, double* result);
/** Finds the lowest value of an f64 or f32 vector, or +infinity if it is empty. */
spanwise_status spanwise_min(const spanwise_queue* queue, const spanwise_vector* x, double* result);
/** Finds the highest value of an f64 or f32 vector, or -infinity if it is empty. */
spanwise_status spanwise_max(const spanwise_queue* queue, const spanwise_vector* x, double* result);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
