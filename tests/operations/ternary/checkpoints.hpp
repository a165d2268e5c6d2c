// A second reading of the checkpoint layouts, which goes from each byte to its weights where the
// importers go from each weight to its byte. The tests and the fuzzer compare the two.
#pragma once

#include <cmath>
#include <cstring>
#include <optional>

#include <spanwise/ternary.hpp>

namespace checkpoints {

using spanwise::index_t;
namespace ternary = spanwise::ternary;

enum class layout { i2s_128, i2s_64, i2s_rows, tq2_0, transformers, w2a8 };
inline constexpr int layouts = 6;

struct tensor {
  layout kind;
  index_t n, k;
  float scale;  ///< For the layouts that hold none.
  std::vector<std::byte> bytes;

  bool is_i2s() const { return kind <= layout::i2s_rows; }
  int code_of_zero() const { return kind == layout::w2a8 ? 2 : 1; }

  /// None if the layout cannot have this shape.
  std::optional<index_t> size() const {
    if (n < 0 || k < 0 || n >= index_t{1} << 31 || k >= 1 << 24) return {};
    const bool fits[layouts] = {
        n * k % 128 == 0,          n * k % 64 == 0, n % 4 == 0, k % 256 == 0, true,
        n % 16 == 0 && k % 32 == 0};
    if (!fits[static_cast<int>(kind)]) return {};
    if (kind == layout::tq2_0) return n * k / 256 * 66;
    return kind == layout::transformers ? (n + 3) / 4 * k : n * k / 4 + (is_i2s() ? 32 : 0);
  }

  /// The weight, counted row by row, at bit 2 `field` of a byte; -1 if there is none.
  index_t weight_at(index_t byte, index_t field) const {
    if (is_i2s() && byte >= n * k / 4) return -1;
    switch (kind) {
      case layout::i2s_128:
        return byte / 32 * 128 + (3 - field) * 32 + byte % 32;
      case layout::i2s_64:
        return byte / 16 * 64 + (3 - field) * 16 + byte % 16;
      case layout::i2s_rows:
        return (byte / k * 4 + 3 - field) * k + byte % k;
      case layout::tq2_0:
        return byte % 66 >= 64
                   ? -1
                   : byte / 66 * 256 + byte % 66 / 32 * 128 + field * 32 + byte % 66 % 32;
      case layout::transformers: {
        const index_t flat = field * std::ssize(bytes) + byte;
        return flat < n * k ? flat : -1;
      }
      case layout::w2a8:
        break;
    }
    const index_t tile = byte / 128, row = tile / (k / 32) * 16 + byte / 64 % 2 * 8 + byte / 4 % 8;
    return row * k + tile % (k / 32) * 32 + byte / 32 % 2 * 16 + field * 4 + byte % 4;
  }

  float scale_at(index_t byte) const {
    if (kind == layout::tq2_0)
      return static_cast<float>(stored<spanwise::f16>(byte / 66 * 66 + 64));
    return is_i2s() ? stored<float>(n * k / 4) : scale;
  }

  /// None if it is invalid.
  std::optional<std::vector<float>> values() const {
    if (size() != std::ssize(bytes) || (kind != layout::tq2_0 && !std::isfinite(scale_at(0))))
      return {};
    std::vector<float> result(n * k);
    for (index_t i = 0; i < 4 * std::ssize(bytes); ++i) {
      const index_t weight = weight_at(i / 4, i % 4);
      if (weight < 0) continue;
      const int level = (std::to_integer<int>(bytes[i / 4]) >> i % 4 * 2 & 3) - code_of_zero();
      if (std::abs(level) > 1 || !std::isfinite(scale_at(i / 4))) return {};
      result[weight] = static_cast<float>(level) * scale_at(i / 4);
    }
    return result;
  }

  ternary::weights imported(const spanwise::queue& q) const {
    if (is_i2s())
      return ternary::import_gguf(q, 36, bytes, n, k, static_cast<ternary::i2s_packing>(kind));
    if (kind == layout::tq2_0) return ternary::import_gguf(q, 35, bytes, n, k, {});
    if (kind == layout::w2a8) return ternary::import_w2a8(q, bytes, n, k, scale);
    return ternary::import_transformers(q, bytes, n, k, scale,
                                        ternary::linear_class::autobitlinear);
  }

  /// Whether the importer gives `values`, or refuses when there are none.
  bool importer_agrees(const spanwise::queue& q) const {
    const auto wanted = values();
    try {
      return imported(q).dequantised() == wanted;
    } catch (const spanwise::error& refusal) {
      return !wanted && (refusal.code() == spanwise::errc::invalid_argument ||
                         refusal.code() == spanwise::errc::overflow);
    }
  }

 private:
  template <class T>
  T stored(index_t byte) const {
    T value;
    std::memcpy(static_cast<void*>(&value), &bytes[byte], sizeof value);
    return value;
  }
};

}  // namespace checkpoints
