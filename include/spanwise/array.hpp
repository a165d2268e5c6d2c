// Memory that spanwise owns and moves.
#pragma once

#include <spanwise/host_view.hpp>
#include <spanwise/part.hpp>

namespace spanwise {

/// Owns its elements, which start as zero bytes, and knows whether the host or the device holds
/// their current values. Each side's memory is allocated when that side first uses it.
///
/// An array can be moved and swapped, but not copied; `copy` copies its values. Threads may share
/// one: their calls take turns.
template <class T, int Rank = 1, class Layout = layout_right>
class array : public detail::array_parts<array<T, Rank, Layout>, std::make_index_sequence<Rank>> {
  static_assert(!std::is_const_v<T> && !std::is_same_v<Layout, layout_stride>,
                "spanwise: an array's elements are not const, and its layout is right or left");
  static_assert(alignof(T) <= 256, "spanwise: arrays are aligned to 256 bytes at most");

 public:
  static constexpr int rank = Rank;
  using value_type = T;
  using layout_type = Layout;

  /// Has no elements.
  array() = default;

  /// Belongs to the device of `home`, and may be used on any queue for that device.
  /// Throws if an extent is negative or the size overflows.
  array(const queue& home, const point<Rank>& extents)
      : whole_(detail::internals::make<part_of<T, Rank, Layout>>(
            detail::location{detail::memory_kind::array,
                             detail::make_storage(home, extents.values, sizeof(T))},
            detail::mapping<Rank, Layout>::dense(extents))),
        variable_(detail::variable_of(owner().get())) {}

  /// The same, with an extent for each axis.
  template <std::integral... Extent>
    requires(sizeof...(Extent) == Rank)
  array(const queue& home, Extent... extents) : array(home, point<Rank>{extents...}) {}

  /// Leaves `other` with no elements.
  array(array&& other) noexcept
      : whole_(std::exchange(other.whole_, {})), variable_(other.variable_) {}

  /// Leaves `other` with no elements. Host views and recordings of what this array held before
  /// throw from now on; its parts keep the old memory.
  array& operator=(array&& other) noexcept {
    detail::note_assignment(variable_, owner().get(), other.owner().get());
    whole_ = std::exchange(other.whole_, {});
    return *this;
  }

  /// The number of elements along each axis.
  point<Rank> extents() const { return whole_.extents(); }
  /// The number of elements along one axis.
  index_t extent(int axis) const { return whole_.extent(axis); }
  /// The number of elements.
  index_t size() const { return whole_.size(); }
  /// Whether there are none.
  bool empty() const { return whole_.empty(); }

  /// All of the array as a part, which has every cut: `a.whole().transposed()`.
  part_of<T, Rank, Layout> whole() { return whole_; }
  /// The same, read-only.
  part_of<const T, Rank, Layout> whole() const { return whole_; }

  /// Brings the values to the device now, rather than when a kernel first needs them.
  void prefetch() const { detail::prefetch(owner().get()); }

  /// Waits for the queue that last used the array, and copies the values from the device if they
  /// are newer there. Throws if that queue's work failed, or if the values come from a kernel that
  /// failed.
  host_view<const T, Rank, Layout> read_on_host() const {
    return on_host<const T>(detail::use::read);
  }
  /// The same, for writing too: the next kernel sends the values to the device again.
  host_view<T, Rank, Layout> update_on_host() { return on_host<T>(detail::use::update); }
  /// The same, for replacing the values, so it also accepts what a failed kernel has left. Elements
  /// that are not written keep their values.
  host_view<T, Rank, Layout> overwrite_on_host() {
    return on_host<T>(detail::use::partial_overwrite);
  }

 private:
  template <class, int, class>
  friend class mirror;

  const std::shared_ptr<detail::storage>& owner() const {
    return detail::internals::contents(whole_).owner;
  }

  template <class Element>
  host_view<Element, Rank, Layout> on_host(detail::use purpose) const {
    auto* const data = static_cast<Element*>(detail::acquire_on_host(owner().get(), purpose));
    return detail::internals::make<host_view<Element, Rank, Layout>>(
        view<Element, Rank, Layout>(data, extents()), owner(), detail::access_of(owner().get()));
  }

  part_of<T, Rank, Layout> whole_;
  detail::variable_id variable_ = 0;
};

/// A new array with a copy of a contiguous host container's elements.
template <detail::contiguous_container Container>
auto to_array(const queue& home, const Container& container) {
  const std::span values(container);
  array<typename decltype(values)::value_type> result(home, values.size());
  void* const copy = detail::acquire_on_host(
      detail::internals::contents(std::as_const(result).whole()).owner.get(),
      detail::use::overwrite);
  if (!values.empty()) __builtin_memcpy(copy, values.data(), values.size_bytes());
  return result;
}

}  // namespace spanwise
