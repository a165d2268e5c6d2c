// Memory that spanwise owns and moves.
#pragma once

#include <spanwise/part.hpp>
#include <spanwise/queue.hpp>

namespace spanwise {
namespace detail {

/// What an operation does with memory, which decides what must be copied first.
enum class use { read, overwrite, update };

SPANWISE_API std::shared_ptr<storage> make_storage(const queue& home,
                                                   std::span<const index_t> extents,
                                                   std::size_t element_bytes);
SPANWISE_API void* acquire_on_host(storage* memory, use purpose);
SPANWISE_API void prefetch(storage* memory);

/// Gives an array a `part` with one braced range for each axis.
template <class Array, class Axes>
class array_parts;

template <class Array, std::size_t... Axis>
class array_parts<Array, std::index_sequence<Axis...>> {
 public:
  /// Short for `whole().part(...)`.
  auto part(repeated<range, Axis>... ranges) {
    return static_cast<Array&>(*this).whole().part(ranges...);
  }
  auto part(repeated<range, Axis>... ranges) const {
    return static_cast<const Array&>(*this).whole().part(ranges...);
  }
};

}  // namespace detail

/// Owns its elements, which start as zero bytes, and knows whether the host or the device holds
/// their current values. Each side's memory is allocated when that side first uses it.
/// Threads may share an array: their calls take turns. Its host views are plain memory.
template <class T, int Rank = 1, class Layout = layout_right>
class array : public detail::array_parts<array<T, Rank, Layout>, std::make_index_sequence<Rank>> {
  static_assert(!std::is_const_v<T> && !std::is_same_v<Layout, layout_stride>,
                "spanwise: an array's elements are not const, and its layout is right or left");
  static_assert(alignof(T) <= 256, "spanwise: arrays are aligned to 256 bytes at most");
  using writable = part_of<T, Rank, Layout>;
  using readable = part_of<const T, Rank, Layout>;

 public:
  static constexpr int rank = Rank;
  using value_type = T;
  using layout_type = Layout;

  /// Has no elements.
  array() = default;

  /// Belongs to the device of `home`, and may be used on any queue for that device.
  /// Throws if an extent is negative or the size overflows.
  array(const queue& home, const point<Rank>& extents)
      : whole_(detail::internals::make<writable>(
            detail::location{detail::memory_kind::array,
                             detail::make_storage(home, extents.values, sizeof(T))},
            detail::mapping<Rank, Layout>::dense(extents))) {}

  template <std::integral... Extent>
    requires(sizeof...(Extent) == Rank)
  array(const queue& home, Extent... extents) : array(home, point<Rank>{extents...}) {}

  array(array&& other) noexcept : whole_(std::exchange(other.whole_, {})) {}
  array& operator=(array&& other) noexcept {
    whole_ = std::exchange(other.whole_, {});
    return *this;
  }

  point<Rank> extents() const { return whole_.extents(); }
  index_t extent(int axis) const { return whole_.extent(axis); }
  index_t size() const { return whole_.size(); }
  bool empty() const { return whole_.empty(); }

  /// All of the array as a part, which has every cut: `a.whole().transposed()`.
  writable whole() { return whole_; }
  readable whole() const { return whole_; }

  /// Brings the values to the device now, rather than when a kernel first needs them.
  void prefetch() const { detail::prefetch(detail::internals::contents(whole_).owner.get()); }

  // Host access waits for the queue that last used the array, and throws if its work failed.
  // The view is good until the array is next given to a queue.

  /// Copies the values from the device if they are newer there.
  view<const T, Rank, Layout> read_on_host() const { return on_host(detail::use::read); }
  /// The same, and the device's copy becomes stale.
  view<T, Rank, Layout> update_on_host() { return on_host(detail::use::update); }
  /// Copies nothing from the device; the caller must write every element.
  view<T, Rank, Layout> overwrite_on_host() { return on_host(detail::use::overwrite); }

 private:
  template <class, int, class>
  friend class mirror;

  view<T, Rank, Layout> on_host(detail::use purpose) const {
    void* data = detail::acquire_on_host(detail::internals::contents(whole_).owner.get(), purpose);
    return {static_cast<T*>(data), extents()};
  }

  writable whole_;
};

/// For an array or a mirror.
template <class Owner>
  requires requires(Owner& owner) { owner.read_on_host(); }
auto as_part(Owner&& owner) {
  return owner.whole();
}

/// A new array with a copy of a contiguous host container's elements.
template <class Container>
  requires requires(const Container& container) { std::span(container); }
auto to_array(const queue& home, const Container& container) {
  const std::span values(container);
  array<typename decltype(values)::value_type> result(home, values.size());
  auto* copy = result.overwrite_on_host().data();
  if (!values.empty()) __builtin_memcpy(copy, values.data(), values.size_bytes());
  return result;
}

}  // namespace spanwise
