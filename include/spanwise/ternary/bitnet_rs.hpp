// These are the kernels of BitNet-rs, as its scalar CPU code defines them.
//
// Its I2_S, TL1 and TL2 are not bitnet.cpp's, and its QK256 is not the layout of published GGUF
// files. Use the importers of weights.hpp for checkpoints.
#pragma once

#include <spanwise/ternary/tensor.hpp>

namespace spanwise::ternary::bitnet_rs {

/// Computes c = a b, for int8 a of m x k, uint8 b of k x n and float c. Despite the name, b is not
/// packed. Each sum is exact, and then rounded once.
SPANWISE_API void matmul_i2s(const queue& where, const input& a, const input& b, const output& c);

/// This is one of BitNet-rs's formats, which differ from bitnet.cpp's of the same names. Element i
/// of a packed row is a 2-bit code in byte i / 4, at bit 2 (i % 4). Each block of elements has a
/// float scale.
enum class quantisation {
  /// A block has 32 elements, and the codes mean 0, +1, 0 and -1.
  i2s,
  /// A block has 64 elements, and the codes mean -1, -0.33, +0.33 and +1.
  tl1,
  /// A block has 128 elements, and the codes mean -1.2, -0.4, +0.4 and +1.2.
  tl2,
};

/// Returns how many values share a scale. `type` must be one of the three.
constexpr index_t block_size(quantisation type) { return index_t{32} << static_cast<int>(type); }

/// Packs L floats into ceil(L / 4) bytes and a scale for each block. The last block may be short.
SPANWISE_API void quantise(const queue& where, quantisation type, const input& values,
                           const output& packed, const output& scales);

/// Unpacks what `quantise` wrote. Each value is the meaning of its code times the scale of its
/// block.
SPANWISE_API void dequantise(const queue& where, quantisation type, const input& packed,
                             const input& scales, const output& values);

/// Computes y as x times W transposed, for float x of m x k and float y of m x n. W is n rows of
/// ceil(k / 4) bytes of I2_S codes, with n x ceil(k / block) scales. `block` is 32 or 256.
SPANWISE_API void i2s_matmul_f32(const queue& where, const input& x, const input& packed,
                                 const input& scales, index_t block, const output& y);

/// Computes y as x times W transposed, for float x of m x k and float y of m x n. W is n rows of 64
/// ceil(k / 256) bytes, whose codes mean -2, -1, +1 and +2. `scales`, if given, is n x ceil(k /
/// 256).
SPANWISE_API void qk256_gemv(const queue& where, const input& x, const input& packed,
                             const output& y, const input& scales = {});

/// Unpacks a W of the form that `qk256_gemv` takes into n x k floats.
SPANWISE_API void qk256_dequantise(const queue& where, const input& packed, const input& scales,
                                   const output& values);

}  // namespace spanwise::ternary::bitnet_rs
