// Copying, filling and resizing run on the queue's device.
#pragma once

#include <spanwise/detail/launch/element_bodies.hpp>
#include <spanwise/launch.hpp>

namespace spanwise {

/// Sets each element of `to` to the same element of `from`. Throws if the shapes differ or the two
/// overlap.
///
/// Shapes with different numbers of axes need only have the same size, and then neither may be
/// transposed or `layout_left`.
template <class From, class To>
void copy(const queue& where, const From& from, To&& to) {
  using value_type = typename decltype(as_part(to))::value_type;
  static_assert(std::is_same_v<typename decltype(as_part(from))::value_type, value_type>,
                "spanwise: copy does not convert between types; use a launch");
  detail::require_comparable_shapes<decltype(as_part(from)), decltype(as_part(to))>();
  launch(where, "copy", args(overwrite(elements(to)), read(elements(from))),
         detail::assign_element<value_type>{});
}

/// Sets every element of `to` to `given`. Throws if `to` overlaps itself.
template <class To>
void fill(const queue& where, To&& to,
          const typename decltype(as_part(std::declval<To&>()))::value_type& given) {
  using value_type = std::remove_cvref_t<decltype(given)>;
  launch(where, "fill", args(overwrite(elements(to)), value(given)),
         detail::assign_element<value_type>{});
}

/// Gives an array other extents. Elements keep their positions, and new ones are zero. Parts that
/// were cut earlier keep the old memory. If this throws, the array is as it was. A recording cannot
/// resize an array that was made before it.
template <class T, int Rank, class Layout>
void resize(const queue& where, array<T, Rank, Layout>& values,
            const std::type_identity_t<point<Rank>>& extents) {
  detail::refuse_recorded_resize(detail::internals::contents(values.whole()).owner.get());
  array<T, Rank, Layout> resized(where, extents);
  [&]<std::size_t... Axis>(std::index_sequence<Axis...>) {
    const range kept[] = {{0, detail::smaller(extents[Axis], values.extent(Axis))}...};
    copy(where, values.part(kept[Axis]...), resized.part(kept[Axis]...));
  }(std::make_index_sequence<Rank>{});
  values = std::move(resized);
}

}  // namespace spanwise
