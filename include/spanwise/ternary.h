/* The C interface of spanwise's ternary component. Link with -lspanwise_ternary -lspanwise.
 *
 * Each function is the one of that name in spanwise/ternary.hpp, which describes it. Errors are as
 * in spanwise.h. A pointer may be null only where this header says so. */
#ifndef SPANWISE_TERNARY_H
#define SPANWISE_TERNARY_H

#include <spanwise/spanwise.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Tensors */

/** More values of spanwise_type, for this component only. */
enum { SPANWISE_I8 = 4, SPANWISE_U8 = 5, SPANWISE_I32 = 6 };

/** One to four axes. Strides count elements, and the last is 1. An output is written through. */
typedef struct spanwise_tensor {
  const void* data;
  spanwise_type type;
  spanwise_memory memory;
  int32_t rank;
  int64_t extents[4], strides[4];
} spanwise_tensor;

/** Row-major, with no gaps. */
spanwise_tensor spanwise_dense_tensor(const void* data, spanwise_type type, spanwise_memory memory,
                                      int32_t rank, const int64_t* extents);

/* Weights. Importers read host memory. */

/** Threads may share them, and take turns. */
typedef struct spanwise_ternary_weights spanwise_ternary_weights;

/** How the build of bitnet.cpp that wrote an I2_S tensor orders its codes. */
typedef int32_t spanwise_i2s_packing;
enum { SPANWISE_I2S_BLOCKS_OF_128 = 0, SPANWISE_I2S_BLOCKS_OF_64 = 1, SPANWISE_I2S_ROWS_OF_4 = 2 };

/** Whether a transformers model's weight_scale divides or multiplies. */
typedef int32_t spanwise_linear_class;
enum { SPANWISE_BITLINEAR = 0, SPANWISE_AUTOBITLINEAR = 1 };

/** `type` is the tensor's GGUF type: 36 for bitnet.cpp's I2_S, or 35 for llama.cpp's TQ2_0. */
spanwise_status spanwise_ternary_import_gguf(const spanwise_queue* queue, int32_t type,
                                             const void* bytes, size_t size, int64_t n, int64_t k,
                                             spanwise_i2s_packing packing,
                                             spanwise_ternary_weights** weights);
spanwise_status spanwise_ternary_import_transformers(const spanwise_queue* queue, const void* bytes,
                                                     size_t size, int64_t n, int64_t k,
                                                     float weight_scale,
                                                     spanwise_linear_class meaning,
                                                     spanwise_ternary_weights** weights);
spanwise_status spanwise_ternary_import_w2a8(const spanwise_queue* queue, const void* bytes,
                                             size_t size, int64_t n, int64_t k, float scale,
                                             spanwise_ternary_weights** weights);
spanwise_status spanwise_ternary_import_levels(const spanwise_queue* queue, const int8_t* levels,
                                               int64_t n, int64_t k, float scale,
                                               spanwise_ternary_weights** weights);
spanwise_status spanwise_ternary_import_master(const spanwise_queue* queue,
                                               const spanwise_tensor* master,
                                               spanwise_ternary_weights** weights);
spanwise_status spanwise_ternary_stack(const spanwise_queue* queue,
                                       const spanwise_ternary_weights* const* parts, size_t count,
                                       spanwise_ternary_weights** weights);
/** Work that uses them may still be running. Null is allowed. */
void spanwise_ternary_weights_destroy(spanwise_ternary_weights* weights);

/* BitNet b1.58 */

/** `scales` is null for real x, and given for int8 x. */
spanwise_status spanwise_ternary_linear(const spanwise_queue* queue, const spanwise_tensor* x,
                                        const spanwise_tensor* scales,
                                        const spanwise_ternary_weights* weights,
                                        const spanwise_tensor* y, spanwise_path path);
spanwise_status spanwise_ternary_quantise_weights(const spanwise_queue* queue,
                                                  const spanwise_tensor* master,
                                                  const spanwise_tensor* levels, float* scale);
spanwise_status spanwise_ternary_quantise_activations(const spanwise_queue* queue,
                                                      const spanwise_tensor* x,
                                                      const spanwise_tensor* levels,
                                                      const spanwise_tensor* scales);
spanwise_status spanwise_ternary_rms_norm(const spanwise_queue* queue, const spanwise_tensor* x,
                                          const spanwise_tensor* gamma, float epsilon,
                                          const spanwise_tensor* y);
spanwise_status spanwise_ternary_rms_norm_quantise(const spanwise_queue* queue,
                                                   const spanwise_tensor* x,
                                                   const spanwise_tensor* gamma, float epsilon,
                                                   const spanwise_tensor* levels,
                                                   const spanwise_tensor* scales);

/** The order of the axes: token then head, or head then token. */
typedef int32_t spanwise_attention_layout;
enum { SPANWISE_TOKEN_MAJOR = 0, SPANWISE_HEAD_MAJOR = 1 };

/** All zeros, like a null pointer in its place, gives the defaults. */
typedef struct spanwise_attention_options {
  int32_t causal;
  const float* scale;
  const spanwise_tensor* mask;
  const spanwise_tensor* key_counts;
} spanwise_attention_options;

/** `options` may be null. */
spanwise_status spanwise_ternary_attention(
    const spanwise_queue* queue, spanwise_attention_layout layout, const spanwise_tensor* queries,
    const spanwise_tensor* keys, const spanwise_tensor* values, const spanwise_tensor* result,
    const spanwise_attention_options* options);

/* BitNet-rs: see spanwise/ternary/bitnet_rs.hpp. */

/** Blocks of 32, 64 or 128 values. */
typedef int32_t spanwise_bitnet_rs_quantisation;
enum { SPANWISE_BITNET_RS_I2S = 0, SPANWISE_BITNET_RS_TL1 = 1, SPANWISE_BITNET_RS_TL2 = 2 };

/** Every tensor is required. */
spanwise_status spanwise_bitnet_rs_matmul_i2s(const spanwise_queue* queue, const spanwise_tensor* a,
                                              const spanwise_tensor* b, const spanwise_tensor* c);
spanwise_status spanwise_bitnet_rs_quantise(const spanwise_queue* queue,
                                            spanwise_bitnet_rs_quantisation type,
                                            const spanwise_tensor* values,
                                            const spanwise_tensor* packed,
                                            const spanwise_tensor* scales);
spanwise_status spanwise_bitnet_rs_dequantise(const spanwise_queue* queue,
                                              spanwise_bitnet_rs_quantisation type,
                                              const spanwise_tensor* packed,
                                              const spanwise_tensor* scales,
                                              const spanwise_tensor* values);
spanwise_status spanwise_bitnet_rs_i2s_matmul_f32(const spanwise_queue* queue,
                                                  const spanwise_tensor* x,
                                                  const spanwise_tensor* packed,
                                                  const spanwise_tensor* scales, int64_t block,
                                                  const spanwise_tensor* y);
/** `scales` may be null. */
spanwise_status spanwise_bitnet_rs_qk256_gemv(const spanwise_queue* queue, const spanwise_tensor* x,
                                              const spanwise_tensor* packed,
                                              const spanwise_tensor* y,
                                              const spanwise_tensor* scales);
spanwise_status spanwise_bitnet_rs_qk256_dequantise(const spanwise_queue* queue,
                                                    const spanwise_tensor* packed,
                                                    const spanwise_tensor* scales,
                                                    const spanwise_tensor* values);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
