// Conversions of whole arrays between f32, bf16 and f16.
#pragma once

#include <spanwise/float16.hpp>
#include <spanwise/launch.hpp>
#include <spanwise/splits.hpp>

namespace spanwise {
namespace detail {

template <class T>
concept float_or_narrower =
    std::is_same_v<T, float> || std::is_same_v<T, bf16> || std::is_same_v<T, f16>;

}  // namespace detail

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
  launch(where, "convert", args(overwrite(elements(to)), read(elements(from))),
         [](auto, target& out, source in) { out = target(static_cast<float>(in)); });
}

}  // namespace spanwise
