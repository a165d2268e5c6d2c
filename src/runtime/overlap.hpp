// Whether strided boxes share memory.
#pragma once

#include <spanwise/detail/operation.hpp>

namespace spanwise::detail {

// The regions here are not empty, have no negative stride, and their sizes do not overflow.

/// From the first byte of the first element to the last byte of the last.
index_t spanned_bytes(const region& memory);

/// Whether their addresses can be compared: offsets in one array, or both the caller's pointers.
inline bool share_address_space(const region& first, const region& second) {
  return first.owner == second.owner || (first.foreign != nullptr && second.foreign != nullptr);
}

enum class sharing { none, some, undecided };

/// Exact, unless the strides are so tangled that the search gives up.
sharing sharing_between(const region& first, const region& second);

/// Whether two positions in one region are the same element.
sharing sharing_within(const region& memory);

}  // namespace spanwise::detail
