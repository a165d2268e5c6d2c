// What reductions and scans combine their values with.
#pragma once

#include <spanwise/detail/collectives/reducers.hpp>
#include <spanwise/detail/launch/body_rules.hpp>

namespace spanwise {

/// Adds the values, starting from +0. Integers wrap. A type of your own needs `+`, and starts from
/// what its default constructor makes, with zeros in what that leaves unset.
inline constexpr detail::sum_operator sum;

/// The lowest value. It starts from infinity, or an integer type's limit. Any NaN wins, and -0 is
/// below +0.
inline constexpr detail::extreme_operator<true> minimum;
/// The highest value, by the same rules.
inline constexpr detail::extreme_operator<false> maximum;

/// The lowest value with its item's number, as a `located<T>`. The lowest number wins a tie.
inline constexpr detail::location_operator<true> argmin;
/// The same for the highest value.
inline constexpr detail::location_operator<false> argmax;

/// A user's operator. `function(left, right)` must be associative, up to rounding, and for a
/// reduction must also commute. It obeys a body's capture rules.
///
/// `identity` is not a starting value: combining it with another value must give that value. Throws
/// if combining it with itself keeps changing it.
template <class T, class Function>
auto combine_with(const Function& function, const T& identity) {
  static_assert(detail::plain_value<T>,
                "spanwise: a reduced type must be trivially copyable and hold no pointer");
  static_assert(detail::is_valid_body<Function, detail::type_list<>, const T, const T>());
  return detail::with_identity_checked(
      detail::custom_reducer<T, Function>{{}, function, identity}, "combine_with",
      "pass one that does not, such as 0 for a sum, and add a starting value to the result");
}

}  // namespace spanwise
