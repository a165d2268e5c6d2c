// Whole arrays can be converted between float, bf16 and f16.
#pragma once

#include <spanwise/detail/launch/element_bodies.hpp>
#include <spanwise/float16.hpp>
#include <spanwise/launch.hpp>
#include <spanwise/splits.hpp>

namespace spanwise {
/// Sets each element of `to` to the same element of `from`, rounded to nearest even. Each is an
/// array, a part or host memory of float, bf16 or f16, in any layout.
///
/// Throws, with `to` untouched, if their extents differ or they overlap.
template <class From, class To>
void convert(const queue& where, const From& from, To&& to) {
  using source = typename decltype(as_part(from))::value_type;
  using target = typename decltype(as_part(to))::value_type;
  static_assert(detail::float_or_narrower<source> && detail::float_or_narrower<target>,
                "spanwise: convert works between float, bf16 and f16");
  detail::require_comparable_shapes<decltype(as_part(from)), decltype(as_part(to))>();
  launch(where, "convert", args(overwrite(elements(to)), read(elements(from))),
         detail::assign_element<target, source, float>{});
}

}  // namespace spanwise
