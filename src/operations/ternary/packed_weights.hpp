// What a `weights` holds, and how importers fill it.
#pragma once

#include <algorithm>
#include <atomic>

#include <spanwise/detail/contract/ternary_layout.hpp>
#include <spanwise/detail/memory/dispatch.hpp>
#include <spanwise/ternary/weights.hpp>

#include "src/operations/ternary/call.hpp"

namespace spanwise::ternary::detail {

struct packed_weights {
  index_t n, k;
  array<std::uint32_t> codes;  ///< As ternary_layout.hpp says.
  array<float> row_scales;     ///< Padded to whole panels.
  array<float> block_scales;   ///< Further factors, by row and then block. Usually empty.

  /// With every row's scale equal, and the codes still to be written.
  packed_weights(const queue& home, index_t rows, index_t columns, float scale);

  index_t blocks() const { return divide_up(k, block_columns); }
};

/// Throws unless a matrix can have these extents.
void require_extents(const char* function, index_t n, index_t k);

/// Sends the weights to the device and waits, for kernels read them ahead of their turn.
weights published(const queue& home, packed_weights&& packed);

/// `work(i)` for each i below `count`, on the host's threads.
template <class Work>
void for_each_on_host(index_t count, const Work& work) {
  spanwise::detail::run_on_host_threads(
      count,
      [](const void* shared, index_t begin, index_t end) noexcept {
        for (index_t i = begin; i < end; ++i) (*static_cast<const Work*>(shared))(i);
      },
      &work);
}

/// Writes the codes, where `levels_of(row)(column)` is a weight. Throws on the first that is not
/// -1, 0 or +1, which messages call `what` after adding `offset`.
template <class LevelsOf>
void pack(const char* function, packed_weights& to, const char* what, int offset,
          const LevelsOf& levels_of) {
  const index_t n = to.n, k = to.k, columns = padded_columns(k);
  if (to.codes.empty()) return;
  std::uint32_t* const codes = to.codes.overwrite_on_host().data();
  std::atomic<bool> is_valid = true;
  for_each_on_host(divide_up(n, panel_rows), [&](index_t panel) {
    std::uint32_t* const words = codes + panel * columns;
    std::fill_n(words, columns, word_of_zeros);
    bool has_invalid = false;
    for (index_t row = panel * panel_rows; row < std::min(n, (panel + 1) * panel_rows); ++row) {
      const auto level_at = levels_of(row);
      for (index_t column = 0; column < k; ++column) {
        const int level = level_at(column);
        has_invalid |= level < -1 || level > 1;
        words[word_of(row, column)] += static_cast<std::uint32_t>(level) << shift_of(column);
      }
    }
    if (has_invalid) is_valid = false;
  });
  for (index_t row = 0; !is_valid && row < n; ++row)
    for (index_t column = 0; column < k; ++column)
      if (const int level = levels_of(row)(column); level < -1 || level > 1)
        refuse(errc::invalid_argument, function, ": row ", row, ", column ", column,
               " has the invalid ", what, " ", level + offset, "; it must be from ", offset - 1,
               " to ", offset + 1);
}

}  // namespace spanwise::ternary::detail
