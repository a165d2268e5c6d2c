#include "src/runtime/memory/packing.hpp"

#include <algorithm>
#include <cstring>

namespace spanwise::detail {
namespace {

void copy_axes(std::byte* to, const footprint& to_layout, const std::byte* from,
               const footprint& from_layout, const axis_order& order, int depth) {
  const index_t bytes = to_layout.element_bytes;
  if (depth < 0) {
    std::memcpy(to, from, static_cast<std::size_t>(bytes));
    return;
  }
  const int axis = order.axes[depth];
  const index_t extent = to_layout.extents[axis];
  const index_t to_step = to_layout.strides[axis] * bytes;
  const index_t from_step = from_layout.strides[axis] * bytes;
  if (depth == 0 && to_step == bytes && from_step == bytes) {
    std::memcpy(to, from, static_cast<std::size_t>(extent * bytes));
    return;
  }
  for (index_t i = 0; i < extent; ++i)
    copy_axes(to + i * to_step, to_layout, from + i * from_step, from_layout, order, depth - 1);
}

}  // namespace

footprint host_line(const void* first, index_t size, index_t element_bytes) {
  footprint line{};
  line.kind = memory_kind::host;
  line.foreign = first;
  line.element_bytes = element_bytes;
  line.rank = 1;
  line.extents[0] = size;
  line.strides[0] = 1;
  return line;
}

axis_order moving_axes(const footprint& memory) {
  axis_order order{{}, 0};
  for (int axis = 0; axis < memory.rank; ++axis) {
    if (memory.extents[axis] == 1 || memory.strides[axis] == 0) continue;
    const auto before = [&](int other) {
      return other != memory.unit_axis && memory.strides[axis] <= memory.strides[other];
    };
    int* const end = order.axes.data() + order.count++;
    int* const place = std::find_if(order.axes.data(), end, before);
    std::move_backward(place, end, end + 1);
    *place = axis;
  }
  return order;
}

std::size_t pack_strides(footprint& memory) {
  const axis_order order = moving_axes(memory);
  index_t stride = 1;
  for (int i = 0; i < order.count; ++i) {
    memory.strides[order.axes[i]] = stride;
    stride *= memory.extents[order.axes[i]];
  }
  return static_cast<std::size_t>(stride * memory.element_bytes);
}

bool same_strides(const footprint& first, const footprint& second) {
  return std::equal(first.strides, first.strides + first.rank, second.strides);
}

bool same_shape(const footprint& first, const footprint& second) {
  return first.rank == second.rank && first.unit_axis == second.unit_axis &&
         first.element_bytes == second.element_bytes && same_strides(first, second) &&
         std::equal(first.extents, first.extents + first.rank, second.extents);
}

void copy_elements(std::byte* to, const footprint& to_layout, const std::byte* from,
                   const footprint& from_layout) {
  const axis_order order = moving_axes(to_layout);
  copy_axes(to, to_layout, from, from_layout, order, order.count - 1);
}

}  // namespace spanwise::detail
