// Which addends each target of a scatter plan gathers.
#pragma once

#include <spanwise/lists.hpp>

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

SPANWISE_API scatter_routes routes_from_table(const queue& where,
                                              const part_of<const index_t, 2, layout_stride>& table,
                                              index_t slots, index_t targets);
/// Sorts `offsets` into the order of gathering. `bases` is null if item i's base is i.
SPANWISE_API scatter_routes routes_from_offsets(const queue& where, const index_list* bases,
                                                index_t items, std::span<slot_offset> offsets,
                                                index_t targets);

}  // namespace spanwise::detail
