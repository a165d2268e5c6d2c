// The kernels of BitNet-rs, as its scalar CPU code defines them.
//
// Its I2_S, TL1 and TL2 are not bitnet.cpp's, and its QK256 is not the layout of published GGUF
// files: use weights.hpp for checkpoints. Here element i of a packed row is in byte i / 4, at bit
// 2 (i % 4). Packed values are uint8, and real ones are float.
#pragma once

#include <spanwise/ternary/tensor.hpp>

namespace spanwise::ternary::bitnet_rs {

/// c = a b, for int8 a of m x k and uint8 b of k x n, which despite the name is not packed. Each
/// sum is exact, and then rounded once.
SPANWISE_API void matmul_i2s(const queue& where, const input& a, const input& b, const output& c);

/// A block size, and what the four 2-bit codes mean.
enum class quantisation {
  i2s,  ///< Blocks of 32. The codes mean 0, +1, 0 and -1.
  tl1,  ///< Blocks of 64. -1, -0.33, +0.33 and +1.
  tl2,  ///< Blocks of 128. -1.2, -0.4, +0.4 and +1.2.
};

/// The values that share a scale. `type` must be one of the three.
constexpr index_t block_size(quantisation type) { return index_t{32} << static_cast<int>(type); }

/// L values become ceil(L / 4) bytes and a scale for each block; the last block may be short.
SPANWISE_API void quantise(const queue& where, quantisation type, const input& values,
                           const output& packed, const output& scales);
SPANWISE_API void dequantise(const queue& where, quantisation type, const input& packed,
                             const input& scales, const output& values);

/// y = x W', for x of m x k and y of m x n. W is n rows of ceil(k / 4) bytes of I2_S codes, with
/// n x ceil(k / block) scales. `block` is 32 or 256.
SPANWISE_API void i2s_matmul_f32(const queue& where, const input& x, const input& packed,
                                 const input& scales, index_t block, const output& y);

/// y = x W', for x of m x k and y of m x n. W is n rows of 64 ceil(k / 256) bytes, whose codes mean
/// -2, -1, +1 and +2. `scales`, if given, is n x ceil(k / 256).
SPANWISE_API void qk256_gemv(const queue& where, const input& x, const input& packed,
                             const output& y, const input& scales = {});

/// Such a W as n x k values.
SPANWISE_API void qk256_dequantise(const queue& where, const input& packed, const input& scales,
                                   const output& values);

}  // namespace spanwise::ternary::bitnet_rs
