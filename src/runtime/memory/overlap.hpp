// Whether strided boxes share memory.
#pragma once

#include <spanwise/detail/memory/queue_call.hpp>

namespace spanwise::detail {

// The footprints here are not empty, have no negative stride, and their sizes do not overflow.

/// From the first byte of the first element to the last byte of the last.
index_t spanned_bytes(const footprint& memory);

/// Whether their addresses can be compared: offsets in one array, or both the caller's pointers.
inline bool share_address_space(const footprint& first, const footprint& second) {
  return first.owner == second.owner || (first.foreign != nullptr && second.foreign != nullptr);
}

enum class sharing { none, some, undecided };

/// Exact, unless the strides are so tangled that the search gives up.
sharing sharing_between(const footprint& first, const footprint& second);

/// Whether two positions in one footprint are the same element.
sharing sharing_within(const footprint& memory);

}  // namespace spanwise::detail
