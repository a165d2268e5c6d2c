// Reductions and scans combine their values with these operators.
#pragma once

#include <spanwise/detail/collectives/reducers.hpp>
#include <spanwise/detail/launch/body_rules.hpp>

namespace spanwise {

/// Adds the values, starting from +0. Integers wrap. A type of your own needs `+`, and starts from
/// what its default constructor makes, with zeros in what that leaves unset.
inline constexpr detail::sum_operator sum;

/// Finds the lowest value. It starts from infinity, or from an integer type's limit. Any NaN wins,
/// and -0 is below +0.
inline constexpr detail::extreme_operator<true> minimum;
/// Finds the highest value, by the rules of `minimum`.
inline constexpr detail::extreme_operator<false> maximum;

/// Finds the lowest value and its item's number, as a `located`. The lowest number wins a tie.
inline constexpr detail::location_operator<true> argmin;
/// Finds the highest value and its item's number, as a `located`. The lowest number wins a tie.
inline constexpr detail::location_operator<false> argmax;

/// Makes an operator of your own. `function(left, right)` must be associative, up to rounding, and
/// for a reduction it must also commute. It may capture only what a body may.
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
