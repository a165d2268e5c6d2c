// Many copies within one array can run as one launch.
#pragma once

#include <vector>

#include <spanwise/detail/collectives/box_copy_step.hpp>
#include <spanwise/launch.hpp>

namespace spanwise {

/// This describes the copy of one box of elements to another place in the same array.
template <int Rank>
struct box_copy {
  point<Rank> from, to, extents;  ///< These are the first corners of the two boxes, and their size.
};

/// This is a list of copies within one array, such as a periodic ghost fill. It is checked once,
/// and then runs as one launch.
template <int Rank>
class box_copies {
 public:
  /// Checks the copies for an array of these extents, by comparing every pair. Throws, naming the
  /// boxes, if one lies outside the array, or writes where any copy reads or another writes.
  box_copies(const queue& where, const point<Rank>& extents,
             const std::vector<box_copy<Rank>>& copies)
      : extents_(extents) {
    const auto numbered = detail::numbered_boxes(extents, copies, items_);
    boxes_ = to_array(where, numbered);
  }

  /// Makes the copies within `memory`. Throws unless it has the extents that they were checked for.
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
  point<Rank> extents_;
  index_t items_ = 0;
  array<detail::numbered_box<Rank>> boxes_;
};

}  // namespace spanwise
