// The checks that every operation makes before it moves anything.
#pragma once

#include "src/runtime/queue/queue_state.hpp"

namespace spanwise::detail {

/// Of an array, and of each axis of a view. Any cut's offset then fits in 64 bits too.
inline constexpr index_t max_bytes = index_t{1} << 59;
inline constexpr const char* max_bytes_text = "the limit of 2^59 bytes";

/// Throws on a bad size, memory of another device, or an output that overlaps anything.
void check_footprints(queue_state& where, const label& name, std::span<const footprint> footprints);

/// Such as "3 x 4".
std::string extents_text(std::span<const index_t> extents);

inline index_t element_count(const footprint& memory) {
  index_t count = 1;
  for (int axis = 0; axis < memory.rank; ++axis) count *= memory.extents[axis];
  return count;
}

inline const std::byte* first_foreign_byte(const footprint& memory) {
  return static_cast<const std::byte*>(memory.foreign) + memory.offset * memory.element_bytes;
}

}  // namespace spanwise::detail
