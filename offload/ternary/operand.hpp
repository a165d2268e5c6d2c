// An argument as portable kernels get it.
#pragma once

#include <spanwise/detail/operations/element_table.hpp>
#include <spanwise/part.hpp>

namespace spanwise::ternary::detail {

using spanwise::detail::element_type, spanwise::detail::internals;

/// Memory of the queue's device, whose elements along the last axis are adjacent.
template <int Rank>
struct operand {
  void* data = nullptr;
  element_type type = element_type::f32;
  point<Rank> extents{};
  point<Rank> strides{};

  operand cut(int axis, range kept) const {
    operand result = *this;
    result.extents[axis] = kept.end - kept.begin;
    if (data != nullptr)
      result.data = static_cast<std::byte*>(data) + kept.begin * strides[axis] * size_of(type);
    return result;
  }

  /// `T` is the element type, or `std::byte` to spread each element along the last axis.
  template <class T>
  part_of<T, Rank> as() const {
    const index_t ratio = size_of(type) / static_cast<index_t>(sizeof(T));
    spanwise::detail::mapping<Rank, layout_right> map{extents, strides};
    map.extents[Rank - 1] *= ratio;
    for (int axis = 0; axis < Rank - 1; ++axis) map.strides[axis] *= ratio;
    return on_device(internals::make<view<T, Rank>>(static_cast<T*>(data), map));
  }
};

}  // namespace spanwise::ternary::detail
