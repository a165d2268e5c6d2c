// Which items a slice or a segment has. With the groups laid end to end, group g starts at
// `begin(g)`, and `member(g, place)` is one of its items.
#pragma once

#include <spanwise/detail/collectives/group_work.hpp>

namespace spanwise::detail {

struct segment_groups {
  static constexpr bool are_interleaved = false;

  const index_t* offsets;
  index_t count;
  int mark_shift = 0;  ///< As in `segment_marks`, or 0 if there are none.

  bool operator==(const segment_groups&) const = default;
  segment_groups in(const grid<1, layout_right>& /*items*/) const { return *this; }

  SPANWISE_DETAIL_INLINE index_t begin(index_t group) const {
    return on_this_device{}(offsets)[group];
  }
  /// The last group that starts by `step` is one of these.
  SPANWISE_DETAIL_INLINE range marked_around(index_t step) const {
    const index_t* const mark = on_this_device{}(offsets) + count + 1 + (step >> mark_shift);
    return {mark[0], mark[1] + 1};
  }
  SPANWISE_DETAIL_INLINE point<1> point_of(index_t group) const { return group; }
  SPANWISE_DETAIL_INLINE group_member<1> member(index_t group, index_t place,
                                                index_t number) const {
    return {{number, number}, group, place};
  }
};

/// Groups and their items are both numbered in the launch's order.
template <int Rank, class Order, int... Axis>
struct slice_groups {
  static constexpr int kept = sizeof...(Axis);
  static constexpr bool is_kept(int axis) { return ((axis == Axis) || ...); }
  /// Whether neighbouring items belong to different groups.
  static constexpr bool are_interleaved = is_kept(axis_by_speed<Rank, Order>(0));

  grid<Rank, Order> items;
  launch_grid<kept, order_for<kept, Order>> outer;
  launch_grid<Rank - kept, order_for<Rank - kept, Order>> inner;
  index_t count = outer.count, length = inner.count;
  divider by_length{length}, by_length_and_one{length + 1};

  template <bool Kept>
  static auto axes_of(const point<Rank>& whole) {
    point<Kept ? kept : Rank - kept> some;
    for (int axis = 0, next = 0; axis < Rank; ++axis)
      if (is_kept(axis) == Kept) some[next++] = whole[axis];
    return grid<Kept ? kept : Rank - kept, order_for<Kept ? kept : Rank - kept, Order>>{some};
  }

  explicit slice_groups(const grid<Rank, Order>& all)
      : items(all), outer(axes_of<true>(all.extents)), inner(axes_of<false>(all.extents)) {}

  SPANWISE_DETAIL_INLINE index_t begin(index_t group) const { return group * length; }

  /// In the order in which the split names its axes.
  SPANWISE_DETAIL_INLINE point<kept> point_of(index_t group) const {
    const point<Rank> at = member_at(outer.item_of(group), 0).who.at;
    return {at[Axis]...};
  }

  SPANWISE_DETAIL_INLINE group_member<Rank> member_at(const item<kept>& group,
                                                      index_t place) const {
    const auto within = inner.item_of(place).at;
    point<Rank> at;
    for (int axis = 0, in_outer = 0, in_inner = 0; axis < Rank; ++axis)
      at[axis] = is_kept(axis) ? group.at[in_outer++] : within[in_inner++];
    return {{items.number_of(at), at}, group.number, place};
  }

  SPANWISE_DETAIL_INLINE group_member<Rank> member(index_t group, index_t place, index_t) const {
    return member_at(outer.item_of(group), place);
  }
};

template <int... Axis>
struct slice_axes {
  bool operator==(const slice_axes&) const = default;

  template <int Rank, class Order>
  auto in(const grid<Rank, Order>& items) const {
    return slice_groups<Rank, Order, Axis...>(items);
  }
};

}  // namespace spanwise::detail
