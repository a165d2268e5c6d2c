// Ternary weight matrices, and the checkpoint layouts that they are made from.
//
// A matrix has n rows, one for each output, and k columns. Every importer reads host memory,
// repacks it once and returns when the result is on the queue's device. It throws, naming the
// cause, on a wrong byte count, an invalid code, a scale that is not finite or a size that
// overflows.
#pragma once

#include <spanwise/ternary/tensor.hpp>

namespace spanwise::ternary {

namespace detail {
struct packed_weights;
}

/// Levels of -1, 0 or +1 at two bits each, with their scales. They never change, and copies share
/// them. Threads may share them too, and take turns as with an array.
class SPANWISE_API weights {
 public:
  // No moves, so that no weights are ever empty.
  weights(const weights&) = default;
  weights& operator=(const weights&) = default;

  /// n and k.
  index_t rows() const;
  index_t columns() const;

  /// Whether the scale varies along a row. Only the portable kernel multiplies by such weights.
  bool has_block_scales() const;

  /// Every level times its scale, row by row.
  std::vector<float> dequantised() const;

 private:
  friend struct spanwise::detail::internals;
  explicit weights(std::shared_ptr<const detail::packed_weights> contents)
      : contents_(std::move(contents)) {}

  std::shared_ptr<const detail::packed_weights> contents_;
};

/// bitnet.cpp writes one of these under one GGUF type, depending on how it was built.
enum class i2s_packing {
  blocks_of_128,  ///< The default on x86, and that of the published BitNet b1.58 2B4T file.
  blocks_of_64,   ///< ARM builds since November 2025.
  rows_of_4,      ///< x86 builds without ACT_PARALLEL.
};

/// A tensor of a GGUF file, by its type number:
///   36, bitnet.cpp's I2_S: n k / 4 bytes in the order of `packing`, then 32 with the scale;
///   35, llama.cpp's TQ2_0: 66 bytes for every 256 columns of a row. `packing` is ignored.
/// Other types are refused, bitnet.cpp's TL1 and TL2 too: their files do not record their layout.
SPANWISE_API weights import_gguf(const queue& home, int type, std::span<const std::byte> bytes,
                                 index_t n, index_t k, i2s_packing packing);

/// A transformers model's `quantization_config.linear_class`, which says what its scale means.
enum class linear_class {
  bitlinear,      ///< `weight_scale` divides.
  autobitlinear,  ///< `weight_scale` multiplies.
};

/// A transformers `weight` of ceil(n / 4) x k bytes, with its `weight_scale`.
SPANWISE_API weights import_transformers(const queue& home, std::span<const std::byte> bytes,
                                         index_t n, index_t k, float weight_scale,
                                         linear_class meaning);

/// The W2A8 layout of Microsoft's GPU kernel: n k / 4 bytes in tiles of 16 x 32.
SPANWISE_API weights import_w2a8(const queue& home, std::span<const std::byte> bytes, index_t n,
                                 index_t k, float scale);

/// n x k levels of -1, 0 or +1, and the scale of them all.
SPANWISE_API weights import_levels(const queue& home, view<const std::int8_t, 2> levels,
                                   float scale);

/// Real master weights of n x k, wherever they are, through `quantise_weights`.
SPANWISE_API weights import_master(const queue& home, const input& master);

/// The parts' rows one after the other, each with its own scale: q, k and v as one matrix.
SPANWISE_API weights stack(const queue& home, const std::vector<weights>& parts);

/// The absmean quantiser. Returns g = max(mean |w|, 1e-5), and so waits, and writes the int8 levels
/// clamp(rint(w * (1 / g)), -1, 1). Throws if a weight is not finite.
SPANWISE_API float quantise_weights(const queue& where, const input& master, const output& levels);

}  // namespace spanwise::ternary
