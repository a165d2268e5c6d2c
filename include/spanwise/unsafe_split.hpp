// The one way to divide an output by rules of your own.
#pragma once

#include <vector>

#include <spanwise/detail/memory/values.hpp>
#include <spanwise/splits.hpp>

namespace spanwise {

/// `count()` is the number of items. `chunk(whole, item)` returns a view cut from `whole`, or a
/// reference to one of its elements; it runs on the device, and must depend on nothing else.
template <class Splitter, class View>
concept splitter_of =
    detail::plain_value<Splitter> && requires(const Splitter& splitter, View whole) {
      { splitter.count() } -> std::convertible_to<index_t>;
      splitter.chunk(whole, index_t{});
    };

namespace detail {

template <class Splitter>
struct user_splitter {
  Splitter given;

  constexpr point<1> items(const auto&) const { return given.count(); }
  constexpr bool covers(const auto&) const { return false; }
  constexpr decltype(auto) chunk(const auto& whole, const point<1>& at) const {
    return given.chunk(whole, at[0]);
  }
};

/// Splits a stand-in of the same shape on the host, and throws if two chunks meet.
template <class T, int Rank, class Layout, class Splitter>
void check_disjoint(const point<Rank>& extents, const Splitter& splitter) {
  struct alignas(T) slot {
    unsigned char bytes[sizeof(T)];
  };
  std::vector<slot> stand_in(static_cast<std::size_t>(product(extents)));
  std::vector<index_t> owners(stand_in.size(), -1);
  void* const memory = stand_in.data();
  const view<T, Rank, Layout> whole(static_cast<T*>(memory), extents);

  for (index_t number = 0; number < splitter.count(); ++number) {
    const auto claim = [&](const T& element) {
      const index_t place = &element - whole.data();
      if (place < 0 || place >= whole.size())
        refuse(errc::invalid_argument, "unsafe_split: item ", number, " gets element ", place,
               ", but there are only ", whole.size());
      index_t& owner = owners[static_cast<std::size_t>(place)];
      if (owner >= 0 && owner != number)
        refuse(errc::overlap, "unsafe_split: items ", owner, " and ", number, " both get element ",
               place);
      owner = number;
    };
    decltype(auto) chunk = splitter.chunk(whole, number);
    if constexpr (std::is_reference_v<decltype(chunk)>) {
      claim(chunk);
    } else {
      const grid<decltype(chunk)::rank, layout_right> shape{chunk.extents()};
      shape.for_each(0, shape.size(), [&](index_t, const auto& at) { claim(chunk[at]); });
    }
  }
}

}  // namespace detail

/// An item for each chunk of a `splitter_of` the memory's view.
/// Sound: only if no two chunks share an element. A checked build verifies that here, and throws.
template <class Memory, class Splitter>
auto unsafe_split(Memory&& memory, const Splitter& splitter) {
  auto source = as_part(memory);
  using part = decltype(source);
  static_assert(
      splitter_of<Splitter,
                  view<typename part::element_type, part::rank, typename part::layout_type>>,
      "spanwise: a splitter holds only plain values, and has count() and chunk(whole, item)");
  if constexpr (detail::checked_build)
    detail::check_disjoint<typename part::element_type, part::rank, typename part::layout_type>(
        source.extents(), splitter);
  return detail::make_split(source, detail::user_splitter<Splitter>{splitter});
}

}  // namespace spanwise
