// The bodies of `copy`, `fill` and `convert`.
#pragma once

#include <spanwise/detail/launch/grid.hpp>
#include <spanwise/float16.hpp>

namespace spanwise::detail {

/// `Through` is the type by way of which it converts.
template <class To, class From = To, class Through = To>
struct assign_element {
  /// So no old value is sent, even without optimisation.
  static constexpr bool writes_whole_elements = true;

  SPANWISE_DETAIL_INLINE void operator()(auto /*position*/, To& out, const From& in) const {
    if constexpr (std::is_same_v<Through, To> && std::is_same_v<From, To>) {
      out = in;
    } else {
      out = To(static_cast<Through>(in));
    }
  }
};

template <class T>
concept float_or_narrower =
    std::is_same_v<T, float> || std::is_same_v<T, bf16> || std::is_same_v<T, f16>;

template <class Part>
inline constexpr bool is_by_columns =
    std::is_same_v<order_for<Part::rank, typename Part::layout_type>, layout_left>;

/// Elements of different ranks pair up in the order of their positions, last axis fastest.
template <class From, class To>
consteval void require_comparable_shapes() {
  constexpr bool comparable = From::rank == To::rank || !(is_by_columns<From> || is_by_columns<To>);
  static_assert(comparable,
                "spanwise: the two shapes differ, and one is transposed or layout_left. Give them "
                "one shape with reshaped(), or use flat() to go by the order in memory");
}

}  // namespace spanwise::detail
