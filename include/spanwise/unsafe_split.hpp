// This is the one way to divide an output by rules of your own.
#pragma once

#include <spanwise/detail/launch/user_splitter.hpp>
#include <spanwise/splits.hpp>

namespace spanwise {

/// A splitter holds only plain values, and has two functions. `count()` returns the number of
/// items. `chunk(whole, item)` returns a view that is cut from `whole`, or a reference to one of
/// its elements. It runs on the device, and must depend on nothing else.
template <class Splitter, class View>
concept splitter_of =
    detail::plain_value<Splitter> && requires(const Splitter& splitter, View whole) {
      { splitter.count() } -> std::convertible_to<index_t>;
      splitter.chunk(whole, index_t{});
    };

/// Makes an item for each chunk of `splitter`, which must be a `splitter_of` the memory's view. A
/// checked build walks every chunk on the host, and throws if two overlap.
///
/// Sound: only if no two chunks share an element.
template <class Memory, class Splitter>
auto unsafe_split(Memory&& memory, const Splitter& splitter) {
  auto source = as_part(std::forward<Memory>(memory));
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
