/* This is the C interface of the ternary kernels. Link with `-lspanwise_ternary -lspanwise`.
 *
 * Each function calls the C++ function that its comment names, which says more. Errors are as
 * in spanwise.h. A pointer may be null only where this header says so. */
#ifndef SPANWISE_TERNARY_H
#define SPANWISE_TERNARY_H

#include <spanwise/spanwise.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Tensors */

/** These are further values of `spanwise_type`, for the ternary kernels only. */
enum {
  SPANWISE_I8 = 4, /**< The elements are int8_t. */
  SPANWISE_U8 = 5, /**< The elements are uint8_t. */
  SPANWISE_I32 = 6 /**< The elements are int32_t. */
};

/** This describes an input or an output of one to four axes. */
typedef struct spanwise_tensor {
  const void* data;       /**< This is the first element. An output is written through it. */
  spanwise_type type;     /**< This is the type of the elements. */
  spanwise_memory memory; /**< This says where they are. */
  int32_t rank;           /**< This is the number of axes. */
  int64_t extents[4], strides[4]; /**< Strides count elements, and the last axis's is 1. */
} spanwise_tensor;

/** Describes a row-major tensor with no gaps. */
spanwise_tensor spanwise_dense_tensor(const void* data, spanwise_type type, spanwise_memory memory,
                                      int32_t rank, const int64_t* extents);

/* Weights */

/** This is a packed matrix of weights. Threads may share one, and their calls take turns. */
typedef struct spanwise_ternary_weights spanwise_ternary_weights;

/** This says how the build of bitnet.cpp that wrote an I2_S tensor orders its codes. */
typedef int32_t spanwise_i2s_packing;
enum {
  SPANWISE_I2S_BLOCKS_OF_128 = 0, /**< This is the default on x86. */
  SPANWISE_I2S_BLOCKS_OF_64 = 1,  /**< ARM builds write this. */
  SPANWISE_I2S_ROWS_OF_4 = 2      /**< Builds for x86 without ACT_PARALLEL write this. */
};

/** This says what a transformers model's `weight_scale` means. */
typedef int32_t spanwise_linear_class;
enum {
  SPANWISE_BITLINEAR = 0,    /**< The levels are divided by it. */
  SPANWISE_AUTOBITLINEAR = 1 /**< The levels are multiplied by it. */
};

/** Imports a GGUF tensor from host memory, as `ternary::import_gguf` does. `type` is 36 for
 * bitnet.cpp's I2_S, or 35 for llama.cpp's TQ2_0. */
spanwise_status spanwise_ternary_import_gguf(const spanwise_queue* queue, int32_t type,
                                             const void* bytes, size_t size, int64_t n, int64_t k,
                                             spanwise_i2s_packing packing,
                                             spanwise_ternary_weights** weights);
/** Imports a transformers model's weight from host memory, as `ternary::import_transformers`
 * does. */
spanwise_status spanwise_ternary_import_transformers(const spanwise_queue* queue, const void* bytes,
                                                     size_t size, int64_t n, int64_t k,
                                                     float weight_scale,
                                                     spanwise_linear_class meaning,
                                                     spanwise_ternary_weights** weights);
/** Imports the W2A8 layout from host memory, as `ternary::import_w2a8` does. */
spanwise_status spanwise_ternary_import_w2a8(const spanwise_queue* queue, const void* bytes,
                                             size_t size, int64_t n, int64_t k, float scale,
                                             spanwise_ternary_weights** weights);
/** Imports n x k levels of -1, 0 or +1 from host memory, as `ternary::import_levels` does. */
spanwise_status spanwise_ternary_import_levels(const spanwise_queue* queue, const int8_t* levels,
                                               int64_t n, int64_t k, float scale,
                                               spanwise_ternary_weights** weights);
/** Quantises and imports floating-point weights, as `ternary::import_master` does. */
spanwise_status spanwise_ternary_import_master(const spanwise_queue* queue,
                                               const spanwise_tensor* master,
                                               spanwise_ternary_weights** weights);
/** Joins the rows of `count` matrices, as `ternary::stack` does. */
spanwise_status spanwise_ternary_stack(const spanwise_queue* queue,
                                       const spanwise_ternary_weights* const* parts, size_t count,
                                       spanwise_ternary_weights** weights);
/** Destroys weights, which may be null. Work that uses them may still be running. */
void spanwise_ternary_weights_destroy(spanwise_ternary_weights* weights);

/* BitNet b1.58 */

/** Computes y as x times W transposed, as `ternary::linear` does. `scales` is given for int8 x, and
 * is null otherwise. */
spanwise_status spanwise_ternary_linear(const spanwise_queue* queue, const spanwise_tensor* x,
                                        const spanwise_tensor* scales,
                                        const spanwise_ternary_weights* weights,
                                        const spanwise_tensor* y, spanwise_path path);
/** Quantises weights by their mean magnitude, as `ternary::quantise_weights` does. */
spanwise_status spanwise_ternary_quantise_weights(const spanwise_queue* queue,
                                                  const spanwise_tensor* master,
                                                  const spanwise_tensor* levels, float* scale);
/** Quantises each row by its largest magnitude, as `ternary::quantise_activations` does. */
spanwise_status spanwise_ternary_quantise_activations(const spanwise_queue* queue,
                                                      const spanwise_tensor* x,
                                                      const spanwise_tensor* levels,
                                                      const spanwise_tensor* scales);
/** Normalises each row, as `ternary::rms_norm` does. */
spanwise_status spanwise_ternary_rms_norm(const spanwise_queue* queue, const spanwise_tensor* x,
                                          const spanwise_tensor* gamma, float epsilon,
                                          const spanwise_tensor* y);
/** Normalises and quantises each row, as `ternary::rms_norm_quantise` does. */
spanwise_status spanwise_ternary_rms_norm_quantise(const spanwise_queue* queue,
                                                   const spanwise_tensor* x,
                                                   const spanwise_tensor* gamma, float epsilon,
                                                   const spanwise_tensor* levels,
                                                   const spanwise_tensor* scales);

/** This is the order of the axes of queries, keys, values and results. */
typedef int32_t spanwise_attention_layout;
enum {
  SPANWISE_TOKEN_MAJOR = 0, /**< The axes are token, head and feature. */
  SPANWISE_HEAD_MAJOR = 1   /**< The axes are head, token and feature. */
};

/** These are the options of `ternary::attention_options`. All zeros give the defaults. */
typedef struct spanwise_attention_options {
  int32_t causal;              /**< Unless this is 0, a query sees no later key. */
  const float* scale;          /**< This multiplies the scores. Null means 1 / sqrt(features). */
  const spanwise_tensor* mask; /**< This is null, or is added to the scores. */
  const spanwise_tensor* key_counts; /**< This is null, or counts each sequence's keys. */
} spanwise_attention_options;

/** Computes attention, as `ternary::attention` does. `options` may be null. */
spanwise_status spanwise_ternary_attention(
    const spanwise_queue* queue, spanwise_attention_layout layout, const spanwise_tensor* queries,
    const spanwise_tensor* keys, const spanwise_tensor* values, const spanwise_tensor* result,
    const spanwise_attention_options* options);

/* BitNet-rs */

/** This is one of BitNet-rs's formats, which `ternary::bitnet_rs::quantisation` describes. */
typedef int32_t spanwise_bitnet_rs_quantisation;
enum {
  SPANWISE_BITNET_RS_I2S = 0, /**< A block has 32 values. */
  SPANWISE_BITNET_RS_TL1 = 1, /**< A block has 64 values. */
  SPANWISE_BITNET_RS_TL2 = 2  /**< A block has 128 values. */
};

/** Multiplies int8 by uint8 matrices, as `ternary::bitnet_rs::matmul_i2s` does. */
spanwise_status spanwise_bitnet_rs_matmul_i2s(const spanwise_queue* queue, const spanwise_tensor* a,
                                              const spanwise_tensor* b, const spanwise_tensor* c);
/** Packs values into blocks, as `ternary::bitnet_rs::quantise` does. */
spanwise_status spanwise_bitnet_rs_quantise(const spanwise_queue* queue,
                                            spanwise_bitnet_rs_quantisation type,
                                            const spanwise_tensor* values,
                                            const spanwise_tensor* packed,
                                            const spanwise_tensor* scales);
/** Unpacks blocks, as `ternary::bitnet_rs::dequantise` does. */
spanwise_status spanwise_bitnet_rs_dequantise(const spanwise_queue* queue,
                                              spanwise_bitnet_rs_quantisation type,
                                              const spanwise_tensor* packed,
                                              const spanwise_tensor* scales,
                                              const spanwise_tensor* values);
/** Multiplies by packed I2_S rows, as `ternary::bitnet_rs::i2s_matmul_f32` does. */
spanwise_status spanwise_bitnet_rs_i2s_matmul_f32(const spanwise_queue* queue,
                                                  const spanwise_tensor* x,
                                                  const spanwise_tensor* packed,
                                                  const spanwise_tensor* scales, int64_t block,
                                                  const spanwise_tensor* y);
/** Multiplies by QK256 rows, as `ternary::bitnet_rs::qk256_gemv` does. `scales` may be null. */
spanwise_status spanwise_bitnet_rs_qk256_gemv(const spanwise_queue* queue, const spanwise_tensor* x,
                                              const spanwise_tensor* packed,
                                              const spanwise_tensor* y,
                                              const spanwise_tensor* scales);
/** Unpacks QK256 rows, as `ternary::bitnet_rs::qk256_dequantise` does. */
spanwise_status spanwise_bitnet_rs_qk256_dequantise(const spanwise_queue* queue,
                                                    const spanwise_tensor* packed,
                                                    const spanwise_tensor* scales,
                                                    const spanwise_tensor* values);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
