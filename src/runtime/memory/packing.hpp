// Host memory with gaps travels to a device without them, so that gaps are never written back.
#pragma once

#include <array>

#include <spanwise/detail/memory/queue_call.hpp>

namespace spanwise::detail {

inline index_t element_count(const footprint& memory) {
  index_t count = 1;
  for (int axis = 0; axis < memory.rank; ++axis) count *= memory.extents[axis];
  return count;
}

/// Constness was erased with the type, and the footprint's purpose stands for it.
inline std::byte* first_foreign_byte(const footprint& memory) {
  return static_cast<std::byte*>(const_cast<void*>(memory.foreign)) +
         memory.offset * memory.element_bytes;
}

/// Adjacent elements in host memory.
footprint host_line(const void* first, index_t size, index_t element_bytes);

struct axis_order {
  std::array<int, max_rank> axes;
  int count;
};

/// The axes along which the address changes, fastest first.
axis_order moving_axes(const footprint& memory);

/// Replaces the strides with dense ones in the same order. A stride of 0 stays. Returns the bytes.
std::size_t pack_strides(footprint& memory);

/// Whether every element has the same offset in both.
bool same_strides(const footprint& first, const footprint& second);

/// The same, and their elements and extents are alike too.
bool same_shape(const footprint& first, const footprint& second);

/// Copies the elements between two placings of the same extents.
void copy_elements(std::byte* to, const footprint& to_layout, const std::byte* from,
                   const footprint& from_layout);

}  // namespace spanwise::detail
