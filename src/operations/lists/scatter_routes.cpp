// Builds scatter plans. This happens once for each, so it is done on the host.
#include <algorithm>
#include <numeric>
#include <vector>

#include <spanwise/detail/collectives/scatter_routes.hpp>

#include "offload/lists/kernels.hpp"

namespace spanwise::detail {
namespace {

std::vector<index_t> copied_to_host(const queue& q,
                                    const part_of<const index_t, 2, layout_stride>& given) {
  std::vector<index_t> copy(static_cast<std::size_t>(given.size()));
  list_kernels::copy_table(q, given, view<index_t, 2>(copy.data(), given.extents()));
  return copy;
}

void check_target(index_t item, index_t slot, index_t base, index_t offset, index_t targets) {
  index_t target = 0;
  if (__builtin_add_overflow(base, offset, &target) || target < 0 || target >= targets)
    refuse(errc::invalid_argument, "scatter_plan: slot ", slot, " of item ", item, " leads to ",
           target, "; it must be at least 0 and below ", targets);
}

void check_count(const char* what, index_t count) {
  if (count < 0 || count == std::numeric_limits<index_t>::max())
    refuse(errc::invalid_argument, "scatter_plan: there cannot be ", count, " ", what);
}

part_of<const index_t> resident(const array<index_t>& values) {
  values.prefetch();
  return values.whole();
}

}  // namespace

scatter_routes routes_from_table(const queue& where,
                                 const part_of<const index_t, 2, layout_stride>& table,
                                 index_t slots, index_t targets) {
  check_count("targets", targets);
  if (table.extent(1) != slots)
    refuse(errc::invalid_argument, "scatter_plan: the table has ", table.extent(1),
           " columns but the plan has ", slots, " slots");
  const std::vector<index_t> entries = copied_to_host(where, table);
  const index_t items = table.extent(0), count = table.size();

  // A counting sort, filled backwards so that the counts end as the runs' starts.
  array<index_t> starts(where, targets + 1), sources(where, count);
  index_t* const start = starts.update_on_host().data();
  index_t* const source = sources.overwrite_on_host().data();
  for (index_t i = 0; i < count; ++i) {
    check_target(i / slots, i % slots, entries[i], 0, targets);
    ++start[entries[i]];
  }
  std::partial_sum(start, start + targets + 1, start);
  for (index_t i = count - 1; i >= 0; --i)
    source[--start[entries[i]]] = i % slots * items + i / slots;
  return {items, targets, resident(starts), resident(sources), true};
}

scatter_routes routes_from_offsets(const queue& where, const index_list* bases, index_t items,
                                   std::span<slot_offset> offsets, index_t targets) {
  check_count("targets", targets);
  check_count("items", items);
  const auto check_item = [&](index_t item, index_t base) {
    for (const auto& [offset, slot] : offsets) check_target(item, slot, base, offset, targets);
  };

  array<index_t> item_at(where, bases != nullptr ? bases->limit() : 0);
  if (items == 0) {
    for (slot_offset& unused : offsets) unused.offset = 0;  // Unchecked, so they could overflow.
  } else if (bases == nullptr) {
    check_item(0, 0);
    check_item(items - 1, items - 1);
  }
  if (bases != nullptr) {
    const std::vector<index_t> list = copied_to_host(where, bases->indices().reshaped(items, 1));
    index_t* const inverse = item_at.overwrite_on_host().data();
    std::fill_n(inverse, item_at.size(), -1);
    for (index_t item = 0; item < items; ++item) {
      check_item(item, list[item]);
      inverse[list[item]] = item;
    }
  }
  // A larger offset reaches a target from a lower base.
  std::sort(offsets.begin(), offsets.end(), [](const slot_offset& left, const slot_offset& right) {
    return left.offset != right.offset ? left.offset > right.offset : left.slot < right.slot;
  });
  return {items, targets, resident(item_at), {}, false};
}

}  // namespace spanwise::detail
