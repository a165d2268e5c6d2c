// What a kernel does with each argument, which decides what its body gets and what is copied.
#pragma once

#include <spanwise/detail/launch/arguments.hpp>
#include <spanwise/splits.hpp>

namespace spanwise {
/// The body gets a read-only view of everything, or of its own chunk if `source` is split.
template <class Source>
constexpr auto read(Source&& source) {
  using type = std::remove_cvref_t<Source>;
  if constexpr (detail::is_split<type> || detail::per_thread_object<Source>) {
    return detail::split_access_to<detail::use::read>(std::forward<Source>(source));
  } else if constexpr (detail::is_object<Source>) {
    return detail::object_reader<type>::read(std::forward<Source>(source));
  } else {
    auto whole = detail::source_of(std::forward<Source>(source));
    return detail::whole_access<decltype(whole)>{{}, std::move(whole)};
  }
}

/// The body gets its chunk, to replace it. Whatever it leaves unwritten keeps its value.
///
/// The old values are not sent to the device if the optimiser can see that the body always sets its
/// whole element without reading it. Otherwise they are, as for `update`.
template <class Split>
constexpr auto overwrite(Split&& split) {
  return detail::split_access_to<detail::use::overwrite>(std::forward<Split>(split));
}

/// The body gets its chunk with the current values.
template <class Split>
constexpr auto update(Split&& split) {
  return detail::split_access_to<detail::use::update>(std::forward<Split>(split));
}

/// The body gets a copy. For what cannot be captured: `std::complex`, `std::optional`, and types
/// marked `is_pointer_free`.
template <class T>
constexpr auto value(const T& given) {
  static_assert(detail::plain_value<T>,
                "spanwise: this value cannot go to a device; it must be trivially copyable and "
                "hold no pointer (see sw::is_pointer_free)");
  if constexpr (detail::plain_value<T>) {
    return detail::value_access<T>{{}, given};
  } else {
    return detail::refused_access{};
  }
}

/// The body gets the pointer as it is, and nothing is checked or copied.
/// Sound: only if it is valid on the queue's device, and no item writes what another uses.
template <class T>
constexpr auto unsafe_pointer(T* pointer) {
  return detail::value_access<T*>{{}, pointer};
}

/// As the first of `args`, the shape of the work where no split gives it.
template <std::integral... Extent>
constexpr auto items(Extent... extents) {
  return detail::grid<sizeof...(Extent), layout_right>{{extents...}};
}

/// A kernel's arguments, in the order of its body's parameters.
template <class... Argument>
constexpr auto args(Argument... arguments) {
  return detail::argument_list<detail::nothing, decltype(detail::as_argument(arguments))...>{
      {}, {{detail::as_argument(static_cast<Argument&&>(arguments))}...}};
}

/// The same, after `items`.
template <int Rank, class... Argument>
constexpr auto args(detail::grid<Rank, layout_right> items, Argument... arguments) {
  return detail::argument_list<decltype(items), decltype(detail::as_argument(arguments))...>{
      items, {{detail::as_argument(static_cast<Argument&&>(arguments))}...}};
}

}  // namespace spanwise
