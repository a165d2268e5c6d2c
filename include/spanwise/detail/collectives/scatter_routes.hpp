// Which addends each target of a scatter plan gathers.
#pragma once

#include <spanwise/lists.hpp>
#include <spanwise/offload/device_pointer.hpp>

namespace spanwise::detail {

/// Either a table, or offsets from each item's base.
struct scatter_routes {
  index_t items;
  index_t targets;
  /// Table: where each target's run of `sources` starts. Offsets from a list: the item whose base
  /// is each index, or -1. Offsets from the item's number: empty.
  part_of<const index_t> by_target;
  /// Table only: `slot * items + item`, ascending by item and then slot within a run.
  part_of<const index_t> sources;
  bool is_table;
};

struct slot_offset {
  index_t offset;
  index_t slot;
};

/// A plan of offsets, on the device.
template <int Slots>
struct offset_routes {
  std::array<slot_offset, Slots> offsets;
  const index_t* item_at;  ///< Null if an item's base is its number.
  index_t bases;           ///< How many indices could be a base.

  /// The item that reaches `target` by the i-th offset, or -1.
  SPANWISE_DETAIL_INLINE index_t item_for(index_t target, int i) const {
    const index_t base = target - offsets[i].offset;
    return base < 0 || base >= bases ? -1
           : item_at != nullptr      ? on_this_device{}(item_at)[base]
                                     : base;
  }
};

SPANWISE_API scatter_routes routes_from_table(const queue& where,
                                              const part_of<const index_t, 2, layout_stride>& table,
                                              index_t slots, index_t targets);
/// Sorts `offsets` into the order of gathering. `bases` is null if item i's base is i.
SPANWISE_API scatter_routes routes_from_offsets(const queue& where, const index_list* bases,
                                                index_t items, std::span<slot_offset> offsets,
                                                index_t targets);

}  // namespace spanwise::detail
