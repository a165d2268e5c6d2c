// Many copies within one array, as one launch.
#pragma once

#include <vector>

#include <spanwise/launch.hpp>

namespace spanwise {

/// The box of `extents` whose first corner is `from` goes to the one whose first corner is `to`.
template <int Rank>
struct box_copy {
  point<Rank> from, to, extents;
};

namespace detail {

template <int Rank>
struct numbered_box : box_copy<Rank> {
  index_t first_item;
};

template <int Rank>
bool boxes_meet(const point<Rank>& corner, const point<Rank>& extents,
                const point<Rank>& other_corner, const point<Rank>& other_extents) {
  for (int axis = 0; axis < Rank; ++axis)
    if (larger(corner[axis], other_corner[axis]) >=
        smaller(corner[axis] + extents[axis], other_corner[axis] + other_extents[axis]))
      return false;
  return true;
}

template <class View>
struct box_copy_step {
  View values;
  view<const numbered_box<View::rank>> boxes;

  void operator()(index_t item) const {
    index_t low = 0;
    for (index_t high = boxes.size(); high - low > 1;) {
      const index_t middle = (low + high) / 2;
      (boxes(middle).first_item <= item ? low : high) = middle;
    }
    const auto& box = boxes(low);
    const grid<View::rank, order_for<View::rank, typename View::layout_type>> shape{box.extents};
    const auto at = shape.point_of(item - box.first_item);
    values[box.to + at] = values[box.from + at];
  }
};

}  // namespace detail

/// Copies within one array that run as one launch, such as a periodic ghost fill.
template <int Rank>
class box_copies {
 public:
  /// Throws, naming the boxes, if one is outside `extents`, or writes where any reads or another
  /// writes. The check compares every pair.
  box_copies(const queue& where, const point<Rank>& extents,
             const std::vector<box_copy<Rank>>& copies)
      : extents_(extents) {
    detail::check_grid("box_copies", {0, extents.values});
    for (std::size_t i = 0; i < copies.size(); ++i) check_bounds(copies[i], i);
    std::vector<detail::numbered_box<Rank>> numbered;
    for (std::size_t i = 0; i < copies.size(); ++i) {
      const box_copy<Rank>& box = copies[i];
      for (std::size_t j = 0; j < copies.size(); ++j) {
        const bool reads =
            detail::boxes_meet(box.to, box.extents, copies[j].from, copies[j].extents);
        if (reads ||
            (i != j && detail::boxes_meet(box.to, box.extents, copies[j].to, copies[j].extents)))
          detail::refuse(errc::overlap, "box_copies: box ", i, " writes where box ", j,
                         reads ? " reads" : " writes");
      }
      numbered.push_back({box, items_});
      items_ += detail::product(box.extents);
    }
    boxes_ = to_array(where, numbered);
  }

  /// Throws unless `memory` has the extents that the copies were checked for.
  template <class Memory>
  void apply(const queue& where, Memory&& memory) const {
    const auto part = as_part(memory);
    using part_type = std::remove_const_t<decltype(part)>;
    static_assert(part_type::rank == Rank, "spanwise: the copies and the memory differ in rank");
    for (int axis = 0; axis < Rank; ++axis)
      if (part.extent(axis) != extents_[axis])
        detail::refuse(errc::invalid_argument, "box_copies: axis ", axis, " has the extent ",
                       part.extent(axis), " but the copies were made for ", extents_[axis]);
    detail::footprint footprints[] = {
        detail::footprint_of(part, detail::use::update, "the memory"),
        detail::footprint_of(boxes_.whole(), detail::use::read, "the boxes")};
    detail::queue_call call(where, "box_copies", footprints);
    auto values =
        detail::view_of<typename part_type::element_type, Rank, typename part_type::layout_type>(
            footprints[0]);
    detail::start_step(
        call, items(items_),
        detail::box_copy_step<decltype(values)>{
            values,
            detail::view_of<const detail::numbered_box<Rank>, 1, layout_right>(footprints[1])});
    call.finish();
  }

 private:
  void check_bounds(const box_copy<Rank>& box, std::size_t number) const {
    for (int axis = 0; axis < Rank; ++axis)
      for (const index_t corner : {box.from[axis], box.to[axis]})
        if (corner < 0 || box.extents[axis] < 0 || box.extents[axis] > extents_[axis] - corner)
          detail::refuse(errc::invalid_argument, "box_copies: box ", number, " has ",
                         box.extents[axis], " elements from ", corner, " on axis ", axis,
                         ", whose extent is ", extents_[axis]);
  }

  point<Rank> extents_;
  index_t items_ = 0;
  array<detail::numbered_box<Rank>> boxes_;
};

}  // namespace spanwise
