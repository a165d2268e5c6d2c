// The checks that every operation makes before it moves anything.
#pragma once

#include "src/runtime/memory/packing.hpp"
#include "src/runtime/memory/shape_limits.hpp"
#include "src/runtime/queue/queue_state.hpp"

namespace spanwise::detail {

inline bool is_array_in_use(const footprint& memory) {
  return memory.kind == memory_kind::array && memory.data != nullptr;
}

/// Throws on a bad size, memory of another device, or an output that overlaps anything.
void check_footprints(queue_state& where, const label& name, std::span<const footprint> footprints);

void check_sizes(const label& name, const footprint& memory);

/// Whether another argument writes host memory that this one's array also has.
bool is_written_through_alias(const footprint& memory, std::span<const footprint> all);

/// Makes the storages that have the same host memory as these footprints give way to them.
void settle_other_copies(const label& name, std::span<const footprint> footprints);

bool same_part(const footprint& first, const footprint& second);

}  // namespace spanwise::detail
