// Builds scatter plans. This happens once for each, so it is done on the host.
#include <algorithm>
#include <numeric>
#include <vector>

#include <spanwise/detail/collectives/scatter_routes.hpp>
#include <spanwise/detail/memory/room.hpp>

#include "offload/lists/kernels.hpp"

namespace spanwise::detail {
namespace {

template <class Index>
std::vector<Index> copied_to_host(const queue& q, const slot_table<Index>& given) {
  std::vector<Index> copy(static_cast<std::size_t>(given.size()));
  list_kernels::copy_table(q, given, view<Index, 2>(copy.data(), given.extents()));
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

template <class T>
part_of<const T> resident(const array<T>& values) {
  values.prefetch();
  return values.whole();
}

/// Of a list or a table that is in an array.
template <class T>
const T* on_host(const part_of<const T>& part) {
  const location& where = internals::contents(part);
  return part.empty()
             ? nullptr
             : static_cast<const T*>(acquire_on_host(where.owner.get(), use::read)) + where.offset;
}

template <class Index>
scatter_entries sorted_by_target(const queue& where, const slot_table<Index>& table, index_t slots,
                                 index_t targets) {
  constexpr index_t nowhere = -1;
  check_count("targets", targets);
  require_room(where, "scatter_plan", targets, "targets", sizeof(std::uint32_t));
  if (table.extent(1) != slots)
    refuse(errc::invalid_argument, "scatter_plan: the table has ", table.extent(1),
           " columns but the plan has ", slots, " slots");
  const std::vector<Index> given = copied_to_host(where, table);

  // A counting sort, filled backwards so that the counts end as the runs' starts.
  scatter_entries sorted{table.extent(0), std::vector<index_t>(targets + 1), {}};
  for (index_t i = 0; i < table.size(); ++i) {
    if (given[i] == nowhere) continue;
    check_target(i / slots, i % slots, given[i], 0, targets);
    ++sorted.starts[given[i]];
  }
  std::partial_sum(sorted.starts.begin(), sorted.starts.end(), sorted.starts.begin());
  sorted.sources.resize(sorted.starts.back());
  for (index_t i = table.size() - 1; i >= 0; --i)
    if (given[i] != nowhere)
      sorted.sources[--sorted.starts[given[i]]] = i % slots * sorted.items + i / slots;
  return sorted;
}

}  // namespace

scatter_entries entries_from_table(const queue& where, const slot_table<index_t>& table,
                                   index_t slots, index_t targets) {
  return sorted_by_target(where, table, slots, targets);
}

scatter_entries entries_from_table(const queue& where, const slot_table<int>& table, index_t slots,
                                   index_t targets) {
  return sorted_by_target(where, table, slots, targets);
}

scatter_routes routes_from_entries(const queue& where, const scatter_entries& entries) {
  const index_t first_run = entries.targets() + 1, count = first_run + std::ssize(entries.sources);
  const bool is_wide =
      count > UINT32_MAX ||
      std::ranges::any_of(entries.sources, [](index_t place) { return place > UINT32_MAX; });
  array<std::uint32_t> table(where, is_wide ? 2 * count : count);
  std::uint32_t* next = table.overwrite_on_host().data();
  const auto put = [&](index_t entry) {
    *next++ = static_cast<std::uint32_t>(entry);
    if (is_wide) *next++ = static_cast<std::uint32_t>(entry >> 32);
  };
  for (const index_t start : entries.starts) put(first_run + start);
  for (const index_t place : entries.sources) put(place);
  return {entries.items, entries.targets(), {}, resident(table), is_wide};
}

scatter_entries entries_of(const queue& where, const scatter_routes& routes,
                           std::span<const slot_offset> offsets) {
  require_room(where, "scatter_plan", routes.targets, "targets", sizeof(std::uint32_t));
  scatter_entries entries{routes.items, {0}, {}};
  entries.starts.reserve(routes.targets + 1);
  entries.sources.reserve(routes.is_table() ? routes.table.size() : routes.items * offsets.size());
  const table_routes table{on_host(routes.table), routes.is_wide};
  const index_t* const item_at = on_host(routes.item_at);
  const index_t bases = item_at != nullptr ? routes.item_at.size() : routes.items;
  for (index_t target = 0; target < routes.targets; ++target) {
    if (routes.is_table()) {
      for (index_t i = table.entry(target); i < table.entry(target + 1); ++i)
        entries.sources.push_back(table.entry(i));
    } else {
      for (const auto& [offset, slot] : offsets)
        if (const index_t item = item_with_base(target - offset, bases, item_at); item >= 0)
          entries.sources.push_back(slot * routes.items + item);
    }
    entries.starts.push_back(std::ssize(entries.sources));
  }
  return entries;
}

scatter_entries entries_of_subset(const scatter_entries& all, const index_list& kept) {
  if (kept.limit() > all.items)
    refuse(errc::invalid_argument, "scatter_plan: the list's limit is ", kept.limit(),
           " but the plan has only ", all.items, " items");
  std::vector<index_t> renumbered(all.items, -1);
  const index_t* const list = on_host(kept.indices());
  for (index_t item = 0; item < kept.size(); ++item) renumbered[list[item]] = item;

  scatter_entries some{kept.size(), {0}, {}};
  for (index_t target = 0; target < all.targets(); ++target) {
    for (const index_t place : all.sources_of(target))
      if (const index_t item = renumbered[place % all.items]; item >= 0)
        some.sources.push_back(place / all.items * some.items + item);
    some.starts.push_back(std::ssize(some.sources));
  }
  return some;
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
    const std::vector<index_t> list =
        copied_to_host<index_t>(where, bases->indices().reshaped(items, 1));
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
