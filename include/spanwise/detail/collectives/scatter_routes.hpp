// Which addends each target of a scatter plan gathers.
#pragma once

#include <vector>

#include <spanwise/lists.hpp>
#include <spanwise/offload/device_pointer.hpp>

namespace spanwise::detail {

/// A table on the device: where each target's run starts and the last one ends, and then the runs,
/// which have the places of the addends.
struct table_routes {
  const std::uint32_t* words;
  bool is_wide;  ///< Whether an entry has two words.

  SPANWISE_DETAIL_INLINE index_t entry(index_t i) const {
    const std::uint32_t* const own = on_this_device{}(words);
    return is_wide ? index_t{own[2 * i + 1]} << 32 | own[2 * i] : index_t{own[i]};
  }

  /// From `first` on, and repeating the one before `end`.
  template <int Count>
  SPANWISE_DETAIL_INLINE void entries(index_t first, index_t end, index_t (&found)[Count]) const {
    const auto fill = [&](const table_routes& known) SPANWISE_DETAIL_INLINE {
      SPANWISE_DETAIL_UNROLL_ON_GPU
      for (int i = 0; i < Count; ++i) found[i] = known.entry(smaller(first + i, end - 1));
    };
    is_wide ? fill({words, true}) : fill({words, false});
  }
};

/// Either a table, or offsets from each item's base.
struct scatter_routes {
  index_t items;
  index_t targets;
  /// Offsets from a list: the item whose base is each index, or -1. Otherwise empty.
  part_of<const index_t> item_at;
  part_of<const std::uint32_t> table;  ///< Empty for offsets.
  bool is_wide;

  bool is_table() const { return !table.empty(); }
  table_routes table_at(const footprint& placed) const {
    return {static_cast<const std::uint32_t*>(placed.data), is_wide};
  }
};

/// A table on the host.
struct scatter_entries {
  index_t items;
  std::vector<index_t> starts, sources;

  index_t targets() const { return static_cast<index_t>(starts.size()) - 1; }
  auto sources_of(std::integral auto target) const {
    return std::span(sources.data() + starts[target], sources.data() + starts[target + 1]);
  }
};

struct slot_offset {
  index_t offset;
  index_t slot;
};

SPANWISE_DETAIL_INLINE inline index_t item_with_base(index_t base, index_t bases,
                                                     const index_t* item_at) {
  return base < 0 || base >= bases ? -1
         : item_at != nullptr      ? on_this_device{}(item_at)[base]
                                   : base;
}

/// A plan of offsets, on the device.
template <int Slots>
struct offset_routes {
  std::array<slot_offset, Slots> offsets;
  const index_t* item_at;  ///< Null if an item's base is its number.
  index_t bases;           ///< How many indices could be a base.

  /// The item that reaches `target` by the i-th offset, or -1.
  SPANWISE_DETAIL_INLINE index_t item_for(index_t target, int i) const {
    return item_with_base(target - offsets[i].offset, bases, item_at);
  }
};

template <class Index>
using slot_table = part_of<const Index, 2, layout_stride>;

SPANWISE_API scatter_entries entries_from_table(const queue& where,
                                                const slot_table<index_t>& table, index_t slots,
                                                index_t targets);
SPANWISE_API scatter_entries entries_from_table(const queue& where, const slot_table<int>& table,
                                                index_t slots, index_t targets);
/// `offsets` has one for each slot, which for a table means nothing.
SPANWISE_API scatter_entries entries_of(const queue& where, const scatter_routes& routes,
                                        std::span<const slot_offset> offsets);
/// Of the listed items alone, which are numbered by their places in the list.
SPANWISE_API scatter_entries entries_of_subset(const scatter_entries& all, const index_list& kept);
SPANWISE_API scatter_routes routes_from_entries(const queue& where, const scatter_entries& entries);

/// A part with one axis has a `std::array` for each item, or the items' entries end to end.
template <int Slots, class T, int Rank, class Layout>
auto as_slot_table(const part_of<T, Rank, Layout>& given) {
  if constexpr (Rank == 2) {
    return slot_table<signed_index<T>>(as_indices(given));
  } else if constexpr (std::is_integral_v<T>) {
    if (given.size() % Slots != 0)
      refuse(errc::invalid_argument, "scatter_plan: the table has ", given.size(),
             " entries, which is no multiple of the ", Slots, " slots");
    return internals::make<slot_table<signed_index<T>>>(
        internals::contents(given),
        mapping<2, layout_stride>{{given.size() / Slots, Slots},
                                  {given.stride(0) * Slots, given.stride(0)}});
  } else {
    constexpr index_t slots = std::tuple_size_v<T>;
    location where = internals::contents(given);
    where.offset *= slots;
    return internals::make<slot_table<signed_index<typename T::value_type>>>(
        where, mapping<2, layout_stride>{{given.size(), slots}, {given.stride(0) * slots, 1}});
  }
}

/// Sorts `offsets` into the order of gathering. `bases` is null if item i's base is i.
SPANWISE_API scatter_routes routes_from_offsets(const queue& where, const index_list* bases,
                                                index_t items, std::span<slot_offset> offsets,
                                                index_t targets);

}  // namespace spanwise::detail
