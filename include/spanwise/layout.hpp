// A layout says how indices map to memory.
#pragma once

#include <type_traits>

#include <spanwise/point.hpp>

namespace spanwise {

/// Elements along the last axis are adjacent, as in C. Unlike the standard's layout of this name,
/// rows may have gaps between them, so a box cut from such a view keeps its type.
struct layout_right {};

/// Elements along the first axis are adjacent, as in Fortran. Columns may have gaps between them.
struct layout_left {};

/// The axes may have any strides that are not negative.
struct layout_stride {};

namespace detail {

/// The axis whose stride is known to be 1, or -1.
template <int Rank, class Layout>
inline constexpr int unit_axis = std::is_same_v<Layout, layout_right>  ? Rank - 1
                                 : std::is_same_v<Layout, layout_left> ? 0
                                                                       : -1;

/// The axis that is `step` places from the fastest one when a layout is walked in memory order.
template <int Rank, class Layout>
constexpr int axis_by_speed(int step) {
  return std::is_same_v<Layout, layout_left> ? step : Rank - 1 - step;
}

template <int Rank, class Layout>
struct mapping {
  point<Rank> extents;
  point<Rank> strides;

  static constexpr mapping dense(const point<Rank>& extents) {
    mapping result{extents, {}};
    std::uint64_t stride = 1;  // Unsigned: extents that overflow are refused only when used.
    for (int step = 0; step < Rank; ++step) {
      const int axis = axis_by_speed<Rank, Layout>(step);
      result.strides[axis] = static_cast<index_t>(stride);
      stride *= static_cast<std::uint64_t>(extents[axis]);
    }
    return result;
  }

  constexpr index_t stride(int axis) const {
    return axis == unit_axis<Rank, Layout> ? 1 : strides[axis];
  }

  constexpr index_t offset(const point<Rank>& at) const {
    index_t result = 0;
    for (int axis = 0; axis < Rank; ++axis) result += at[axis] * stride(axis);
    return result;
  }

  constexpr bool is_dense() const {
    if (product(extents) == 0) return true;
    const mapping packed = dense(extents);
    for (int axis = 0; axis < Rank; ++axis)
      if (extents[axis] != 1 && stride(axis) != packed.strides[axis]) return false;
    return true;
  }
};

template <class Layout>
using transposed_layout = std::conditional_t<
    std::is_same_v<Layout, layout_right>, layout_left,
    std::conditional_t<std::is_same_v<Layout, layout_left>, layout_right, layout_stride>>;

/// What is left of a mapping when the axes in `Fixed` are each held at one index.
template <int... Fixed, int Rank, class Layout>
constexpr auto without_axes(const mapping<Rank, Layout>& whole) {
  constexpr int kept = Rank - static_cast<int>(sizeof...(Fixed));
  static_assert(((Fixed >= 0 && Fixed < Rank) && ...), "spanwise: a slice's axis must exist");
  static_assert(kept >= 1, "spanwise: a slice must keep an axis; use elements() for single values");
  constexpr bool loses_unit_axis = ((Fixed == unit_axis<Rank, Layout>) || ...);
  mapping<kept, std::conditional_t<loses_unit_axis, layout_stride, Layout>> result;
  int next = 0;
  for (int axis = 0; axis < Rank; ++axis) {
    if (((1 << Fixed) | ...) >> axis & 1) continue;
    result.extents[next] = whole.extents[axis];
    result.strides[next++] = whole.stride(axis);
  }
  return result;
}

}  // namespace detail
}  // namespace spanwise
