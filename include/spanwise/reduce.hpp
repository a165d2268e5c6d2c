// A reduction is an argument of a launch. docs/reference/numerics.md gives the order in which it
// combines its values.
#pragma once

#include <spanwise/detail/collectives/reduction_argument.hpp>
#include <spanwise/detail/collectives/single_value.hpp>
#include <spanwise/launch.hpp>
#include <spanwise/operators.hpp>

namespace spanwise {

/// Gives the body an `accumulator`, and overwrites `result` with the combination of all that the
/// items add to it. If `result` is a host variable, `launch` waits for it. If it is an array or
/// part of one element, it stays on the device.
template <class Operator, class Result>
auto reduce(const Operator& op, Result&& result) {
  using result_type = detail::single_value_type<Result>;
  static_assert(!std::is_const_v<result_type>, "spanwise: a reduction's result cannot be const");
  const auto reducer = op.template reducer_for<result_type>();
  return detail::reduction_argument<std::remove_const_t<decltype(reducer)>, result_type>{
      {}, reducer, detail::single_value("reduce", std::forward<Result>(result))};
}

}  // namespace spanwise
