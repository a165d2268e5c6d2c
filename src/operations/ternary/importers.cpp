// Reads the layouts of checkpoints. Their bytes are untrusted: sizes are checked before any is
// read.
#include <cmath>

#include "src/operations/ternary/packed_weights.hpp"

namespace spanwise::ternary {
namespace {

using detail::packed_weights;

class checkpoint_tensor {
 public:
  checkpoint_tensor(const char* function, std::span<const std::byte> bytes, index_t n, index_t k)
      : function_(function), check_(function), bytes_(bytes), n_(n), k_(k) {
    detail::require_extents(function, n, k);
  }

  const detail::call& check() const { return check_; }

  void require_multiple(const char* name, index_t value, index_t of) const {
    check_.require(value % of == 0, name, " is ", value, "; this layout needs a multiple of ", of);
  }

  void require_bytes(index_t needed) const {
    check_.require(std::ssize(bytes_) == needed, "there are ", bytes_.size(), " bytes, but ", n_,
                   " x ", k_, " weights take ", needed, " in this layout");
  }

  float finite(const char* name, float scale) const {
    check_.require(std::isfinite(scale), name, " is ", detail::text_of(scale),
                   "; it must be finite");
    return scale;
  }

  int code(index_t byte, index_t field) const {
    return std::to_integer<int>(bytes_[byte]) >> 2 * field & 3;
  }

  std::uint32_t little_endian(index_t first, int count) const {
    std::uint32_t value = 0;
    for (int i = 0; i < count; ++i)
      value |= std::to_integer<std::uint32_t>(bytes_[first + i]) << 8 * i;
    return value;
  }

  /// `codes_of(row)(column)` is a weight plus `zero`.
  packed_weights repacked(const queue& home, float scale, int zero, const auto& codes_of) const {
    packed_weights packed(home, n_, k_, scale);
    detail::pack(function_, packed, "code", zero, [&](index_t row) {
      return [zero, code_at = codes_of(row)](index_t column) { return code_at(column) - zero; };
    });
    return packed;
  }

 private:
  const char* function_;
  detail::call check_;
  std::span<const std::byte> bytes_;
  index_t n_, k_;
};

constexpr index_t tq2_0_block_bytes = 66, tq2_0_code_bytes = 64;

/// Files made from one ternary matrix give each block the same scale, or 0 if it has only zeros.
/// Those scales become the rows', which every kernel takes.
void take_tq2_0_scales(const queue& home, const checkpoint_tensor& from, packed_weights& to) {
  const index_t blocks = to.blocks();
  array<float> scales(home, to.n * blocks);
  const auto block_scales = scales.overwrite_on_host();
  const auto row_scales = to.row_scales.update_on_host();
  bool rows_are_uniform = true;
  for (index_t row = 0; row < to.n; ++row) {
    bool has_scale = false;
    for (index_t block = 0; block < blocks; ++block) {
      const index_t first = (row * blocks + block) * tq2_0_block_bytes;
      const auto scale = static_cast<float>(f16::from_bits(
          static_cast<std::uint16_t>(from.little_endian(first + tq2_0_code_bytes, 2))));
      if (!std::isfinite(scale))
        from.check().require(false, "the scale of row ", row, ", block ", block, " is ",
                             detail::text_of(scale), "; it must be finite");
      block_scales(row * blocks + block) = scale;

      bool is_zero = true;
      for (index_t byte = 0; is_zero && byte < tq2_0_code_bytes; byte += 4)
        is_zero = from.little_endian(first + byte, 4) == detail::word_of_zeros;
      if (is_zero) continue;
      rows_are_uniform = rows_are_uniform && (!has_scale || row_scales(row) == scale);
      row_scales(row) = scale;
      has_scale = true;
    }
  }
  if (rows_are_uniform) return;
  std::fill_n(row_scales.data(), row_scales.size(), 1.0F);
  to.block_scales = std::move(scales);
}

weights import_bitnet_cpp_i2s(const queue& home, std::span<const std::byte> bytes, index_t n,
                              index_t k, i2s_packing packing) {
  const checkpoint_tensor from("import_gguf (I2_S)", bytes, n, k);
  const bool by_rows = packing == i2s_packing::rows_of_4;
  from.check().require(packing >= i2s_packing::blocks_of_128 && packing <= i2s_packing::rows_of_4,
                       "the packing ", static_cast<int>(packing), " is unknown");
  // Blocks run over the whole matrix, and so may straddle rows.
  const int block_bytes_log2 = packing == i2s_packing::blocks_of_64 ? 4 : 5;
  if (by_rows) {
    from.require_multiple("n", n, 4);
  } else {
    from.require_multiple("n k", n * k, 4 << block_bytes_log2);
  }
  from.require_bytes(n * k / 4 + 32);
  const float scale =
      from.finite("the scale", __builtin_bit_cast(float, from.little_endian(n * k / 4, 4)));
  return published(home, from.repacked(home, scale, 1, [&](index_t row) {
    return [&from, row, k, by_rows, block_bytes_log2](index_t column) {
      if (by_rows) return from.code(row / 4 * k + column, 3 - row % 4);
      const index_t flat = row * k + column, run = flat >> block_bytes_log2;
      return from.code(flat - ((run - run / 4) << block_bytes_log2), 3 - run % 4);
    };
  }));
}

weights import_tq2_0(const queue& home, std::span<const std::byte> bytes, index_t n, index_t k) {
  const checkpoint_tensor from("import_gguf (TQ2_0)", bytes, n, k);
  from.require_multiple("k", k, detail::block_columns);
  const index_t row_bytes = k / detail::block_columns * tq2_0_block_bytes;
  from.require_bytes(n * row_bytes);
  packed_weights packed = from.repacked(home, 0, 1, [&](index_t row) {
    return [&from, first = row * row_bytes](index_t column) {
      return from.code(
          first + column / 256 * tq2_0_block_bytes + column % 256 / 128 * 32 + column % 32,
          column % 128 / 32);
    };
  });
  take_tq2_0_scales(home, from, packed);
  return published(home, std::move(packed));
}

}  // namespace

weights import_gguf(const queue& home, int type, std::span<const std::byte> bytes, index_t n,
                    index_t k, i2s_packing packing) {
  constexpr int tq2_0 = 35, i2_s = 36, tl1 = 38, tl2 = 39;
  const detail::call check("import_gguf");
  check.require(type != tl1 && type != tl2, "type ", type, " is bitnet.cpp's ",
                type == tl1 ? "TL1" : "TL2",
                ", whose layout depends on tile sizes that are not in the file; convert the model "
                "to I2_S");
  check.require(type == tq2_0 || type == i2_s, "the type is ", type,
                "; it must be 35 (TQ2_0) or 36 (I2_S)");
  return type == tq2_0 ? import_tq2_0(home, bytes, n, k)
                       : import_bitnet_cpp_i2s(home, bytes, n, k, packing);
}

weights import_transformers(const queue& home, std::span<const std::byte> bytes, index_t n,
                            index_t k, float weight_scale, linear_class meaning) {
  const checkpoint_tensor from("import_transformers", bytes, n, k);
  from.check().require(meaning == linear_class::bitlinear || meaning == linear_class::autobitlinear,
                       "the linear class ", static_cast<int>(meaning), " is unknown");
  const index_t quarter = detail::divide_up(n, 4);
  from.require_bytes(quarter * k);
  float scale = from.finite("weight_scale", weight_scale);
  if (meaning == linear_class::bitlinear) scale = from.finite("1 / weight_scale", 1 / scale);
  return published(home, from.repacked(home, scale, 1, [&](index_t row) {
    return [&from, first = row % quarter * k, field = row / quarter](index_t column) {
      return from.code(first + column, field);
    };
  }));
}

weights import_w2a8(const queue& home, std::span<const std::byte> bytes, index_t n, index_t k,
                    float scale) {
  const checkpoint_tensor from("import_w2a8", bytes, n, k);
  from.require_multiple("n", n, 16);
  from.require_multiple("k", k, 32);
  from.require_bytes(n * k / 4);
  return published(home, from.repacked(home, from.finite("the scale", scale), 2, [&](index_t row) {
    return [&from, first = row / 16 * 4 * k + row % 16 / 8 * 64 + row % 8 * 4](index_t column) {
      return from.code(first + column / 32 * 128 + column % 32 / 16 * 32 + column % 4,
                       column % 16 / 4);
    };
  }));
}

weights import_levels(const queue& home, view<const std::int8_t, 2> levels, float scale) {
  const checkpoint_tensor from("import_levels", {}, levels.extent(0), levels.extent(1));
  packed_weights packed(home, levels.extent(0), levels.extent(1), from.finite("the scale", scale));
  detail::pack("import_levels", packed, "level", 0, [&](index_t row) {
    return [own = levels.slice<0>(row)](index_t column) { return int{own(column)}; };
  });
  return published(home, std::move(packed));
}

}  // namespace spanwise::ternary
