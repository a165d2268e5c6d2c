#include "src/runtime/memory/gaps.hpp"

#include "src/runtime/memory/packing.hpp"

namespace spanwise::detail {
namespace {

// Unmeasured: about where a DMA engine's cost for each row passes that of the bytes it skips.
constexpr index_t runs_always_skipped = 4096, run_bytes_worth_skipping = 1024;

/// Joins a gap to the rows before it if it continues their pattern.
void add_gap(std::vector<byte_rows>& gaps, std::size_t begin, std::size_t end) {
  if (begin == end) return;
  if (!gaps.empty() && gaps.back().bytes == end - begin) {
    byte_rows& rows = gaps.back();
    if (rows.count == 1) rows.pitch = begin - rows.offset;
    if (begin == rows.offset + rows.count * rows.pitch) {
      ++rows.count;
      return;
    }
  }
  gaps.push_back({begin, end - begin, 1, end - begin});
}

}  // namespace

std::optional<std::vector<byte_rows>> gaps_around(const footprint& part, std::size_t array_bytes) {
  // The axes of an array's part nest, so counting through them visits its runs in address order.
  const axis_order order = moving_axes(part);
  int first_outer = 0;
  index_t run = 1, runs = 1;
  for (; first_outer < order.count && part.strides[order.axes[first_outer]] == run; ++first_outer)
    run *= part.extents[order.axes[first_outer]];
  for (int i = first_outer; i < order.count; ++i) runs *= part.extents[order.axes[i]];
  if (runs > runs_always_skipped && run * part.element_bytes < run_bytes_worth_skipping)
    return std::nullopt;

  std::vector<byte_rows> gaps;
  std::size_t covered = 0;
  for (index_t number = 0; number < runs; ++number) {
    index_t start = part.offset, rest = number;
    for (int i = first_outer; i < order.count; ++i) {
      start += rest % part.extents[order.axes[i]] * part.strides[order.axes[i]];
      rest /= part.extents[order.axes[i]];
    }
    add_gap(gaps, covered, static_cast<std::size_t>(start * part.element_bytes));
    covered = static_cast<std::size_t>((start + run) * part.element_bytes);
  }
  add_gap(gaps, covered, array_bytes);
  return gaps;
}

}  // namespace spanwise::detail
