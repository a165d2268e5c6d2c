// A list of arrays holds many arrays of different extents, such as the blocks of an adaptive mesh,
// so that one launch can run over all of them.
#pragma once

#include <spanwise/access.hpp>
#include <spanwise/detail/launch/list_arguments.hpp>
#include <spanwise/detail/memory/room.hpp>

namespace spanwise {

/// A list owns its arrays, which start as zero bytes and lie end to end in one `array`. So the cost
/// of a launch does not grow with their number, and the host and the device exchange them all at
/// once. A list can be moved and swapped, but not copied.
template <class T, int Rank = 1, class Layout = layout_right>
class array_list {
  static_assert(!std::is_same_v<Layout, layout_stride>,
                "spanwise: an array's layout is right or left");

 public:
  /// Makes a list with no arrays.
  array_list() = default;

  /// Makes an array for each of `extents`, on the device of `home`. Throws if an extent is
  /// negative, or if the arrays are larger than the device's memory.
  array_list(const queue& home, std::span<const point<Rank>> extents)
      : contents_(std::make_shared<shapes>(home, extents)), values_(home, contents_->elements()) {
    detail::require_room(home, "array_list", values_.size(), "elements", sizeof(T));
  }

  /// Returns the number of arrays.
  index_t size() const { return contents_ ? contents_->arrays() : 0; }

  /// Returns one array, as a part. Throws if there is none of this number.
  part_of<T, Rank, Layout> operator[](index_t number) { return made().cut(flat(), number); }
  /// Returns one array, as a read-only part.
  part_of<const T, Rank, Layout> operator[](index_t number) const {
    return made().cut(flat(), number);
  }

  /// Returns the elements of all arrays along one axis, as `fill` and `copy` take them.
  part_of<T> flat() { return values_.whole(); }
  /// Returns the elements of all arrays, read-only.
  part_of<const T> flat() const { return values_.whole(); }

  /// Returns the arrays without `margin` elements at both ends of every axis, for `elements` or
  /// `read`. Throws unless each array that has elements is that large.
  auto interior(index_t margin) {
    return detail::listed_parts<T, Rank, Layout, true>{flat(), made().table_for(margin)};
  }
  /// Returns the same, read-only.
  auto interior(index_t margin) const {
    return detail::listed_parts<const T, Rank, Layout, true>{flat(), made().table_for(margin)};
  }

  /// Returns a view of one array for the host, as `array::read_on_host` does.
  host_view<const T, Rank, Layout> read_on_host(index_t number) const {
    return made().cut(values_.read_on_host(), number);
  }
  /// Returns a writable view of one array for the host, as `array::update_on_host` does.
  host_view<T, Rank, Layout> update_on_host(index_t number) {
    return made().cut(values_.update_on_host(), number);
  }

 private:
  friend struct detail::internals;
  using shapes = detail::list_shapes<Rank, Layout>;

  const shapes& made() const {
    if (!contents_)
      detail::refuse(errc::invalid_argument, "array_list: the list was never made, or was moved");
    return *contents_;
  }

  std::shared_ptr<const shapes> contents_;
  array<T> values_;
};

/// This is the position that a body gets from the `elements` of a list.
template <int Rank>
struct list_position {
  index_t array;   ///< This is the array's number in the list.
  point<Rank> at;  ///< This is the position in that array, or in its `interior`.
};

/// This is what a body gets for a `read` of a whole list.
template <class T, int Rank, class Layout>
class list_view {
 public:
  /// Returns the number of arrays.
  index_t size() const { return table_.arrays; }

  /// Returns a view of one array. The number is checked in checked builds only.
  SPANWISE_DETAIL_INLINE view<T, Rank, Layout> operator[](index_t number) const {
    if (!detail::internals::require(flat_, number >= 0 && number < size(),
                                    {detail::fault_kind::index_out_of_bounds, 0, number, size()}))
      return detail::internals::remap(flat_, 0, detail::mapping<Rank, Layout>{});
    return detail::internals::remap(flat_, table_[number].offset, table_[number].map);
  }

 private:
  friend struct detail::internals;

  list_view(const view<T>& flat, const detail::device_list_table<Rank, Layout>& table)
      : flat_(flat), table_(table) {}

  view<T> flat_;
  detail::device_list_table<Rank, Layout> table_;
};

/// Makes an item for each element of each array of a list, or of its `interior`. The body gets a
/// reference to it, and its position is a `list_position`. All lists that a launch splits must have
/// the same extents.
template <detail::list_of_arrays List>
auto elements(List&& list) {
  return detail::split_into_elements(detail::parts_of_list(list));
}

/// Declares a list, or its `interior`, as an input. The body gets a `list_view`.
template <detail::list_of_arrays List>
auto read(List&& list) {
  return detail::read_whole(detail::parts_of_list(list));
}

}  // namespace spanwise
