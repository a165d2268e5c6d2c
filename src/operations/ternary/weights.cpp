// Packed weights: their limits, reading them back, and stacking them.
#include "src/operations/ternary/packed_weights.hpp"

namespace spanwise::ternary {
namespace detail {
namespace {

constexpr index_t max_rows = (index_t{1} << 31) - 1;

/// Maps a column to its weight.
auto row_levels(const std::uint32_t* codes, index_t k, index_t row) {
  return [row, panel = codes + row / panel_rows * padded_columns(k)](index_t column) {
    return static_cast<int>(panel[word_of(row, column)] >> shift_of(column) & 3) - 1;
  };
}

}  // namespace

void require_extents(const char* function, index_t n, index_t k) {
  if (n < 0 || k < 0)
    refuse(errc::invalid_argument, function, ": the matrix is ", n, " x ", k,
           "; its extents must not be negative");
  if (n > max_rows) refuse(errc::overflow, function, ": n is ", n, ", which overflows 32 bits");
  if (k > max_columns)
    refuse(errc::overflow, function, ": k is ", k, "; above ", max_columns,
           " a sum could overflow 32 bits");
}

packed_weights::packed_weights(const queue& home, index_t rows, index_t columns, float scale)
    : n(rows),
      k(columns),
      codes(home, divide_up(n, panel_rows) * padded_columns(k)),
      row_scales(home, round_up(n, panel_rows)) {
  std::fill_n(row_scales.overwrite_on_host().data(), row_scales.size(), scale);
}

weights published(const queue& home, packed_weights&& packed) {
  packed.codes.prefetch();
  packed.row_scales.prefetch();
  packed.block_scales.prefetch();
  home.wait();
  return internals::make<weights>(std::make_shared<const packed_weights>(std::move(packed)));
}

}  // namespace detail

index_t weights::rows() const { return contents_->n; }
index_t weights::columns() const { return contents_->k; }
bool weights::has_block_scales() const { return !contents_->block_scales.empty(); }

std::vector<float> weights::dequantised() const {
  const detail::packed_weights& packed = *contents_;
  const std::uint32_t* const codes = packed.codes.read_on_host().data();
  const float* const row_scales = packed.row_scales.read_on_host().data();
  const float* const block_scales =
      has_block_scales() ? packed.block_scales.read_on_host().data() : nullptr;
  std::vector<float> values(static_cast<std::size_t>(packed.n * packed.k));
  detail::for_each_on_host(packed.n, [&](index_t row) {
    const auto level_at = detail::row_levels(codes, packed.k, row);
    for (index_t column = 0; column < packed.k; ++column) {
      const index_t block = row * packed.blocks() + column / detail::block_columns;
      values[row * packed.k + column] = static_cast<float>(level_at(column)) * row_scales[row] *
                                        (block_scales != nullptr ? block_scales[block] : 1);
    }
  });
  return values;
}

weights stack(const queue& home, const std::vector<weights>& parts) {
  using namespace detail;
  const call check("stack");
  check.require(!parts.empty(), "there are no parts");
  const index_t k = parts.front().columns();
  index_t n = 0;
  for (const weights& part : parts) {
    check.require(part.columns() == k, "part ", &part - parts.data(), " has ", part.columns(),
                  " columns but part 0 has ", k, "; they must match");
    require_extents("stack", n += part.rows(), k);
  }

  packed_weights all(home, n, k, 0);
  if (std::ranges::any_of(parts, &weights::has_block_scales))
    all.block_scales = array<float>(home, n * all.blocks());
  std::uint32_t* const codes = all.codes.overwrite_on_host().data();
  float* const row_scales = all.row_scales.update_on_host().data();
  float* const block_scales = all.block_scales.overwrite_on_host().data();
  std::fill_n(codes, all.codes.size(), word_of_zeros);
  std::fill_n(block_scales, all.block_scales.size(), 1.0F);

  const index_t columns = padded_columns(k);
  const auto first_word = [columns](index_t row) {
    return row / panel_rows * columns + row % panel_rows;
  };
  index_t first = 0;
  for (const weights& part : parts) {
    const packed_weights& from = *internals::contents(part);
    const std::uint32_t* const own = from.codes.read_on_host().data();
    for_each_on_host(from.n, [&](index_t row) {
      for (index_t word = 0; word < columns; word += panel_rows)
        codes[first_word(first + row) + word] = own[first_word(row) + word];
    });
    std::copy_n(from.row_scales.read_on_host().data(), from.n, row_scales + first);
    if (part.has_block_scales())
      std::copy_n(from.block_scales.read_on_host().data(), from.block_scales.size(),
                  block_scales + first * all.blocks());
    first += from.n;
  }
  return published(home, std::move(all));
}

}  // namespace spanwise::ternary
