// The type in which a math function computes.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include <spanwise/detail/math/dispatch.hpp>

namespace spanwise::detail {

// Overloads, so that a class that converts to a number counts as that number.
float promote(float);
double promote(double);
double promote(std::integral auto);

template <class X>
concept real_argument = requires(X x) { detail::promote(x); };

template <class... Argument>
using promoted = decltype((detail::promote(std::declval<Argument>()) + ...));

template <class X, class Y>
using promoted_for_pow =
    std::conditional_t<std::is_integral_v<X> == std::is_integral_v<Y>, promoted<X, Y>,
                       std::conditional_t<std::is_integral_v<X>, promoted<Y>, promoted<X>>>;

template <class Result, class T, class... Other>
T first_parameter(Result (*)(T, Other...));

/// Converts the arguments to the type that the function takes, and evaluates it.
template <auto Function, class... Argument>
SPANWISE_DETAIL_MATH auto compute(Argument... argument) {
  return math::evaluate<Function>(static_cast<decltype(first_parameter(Function))>(argument)...);
}

}  // namespace spanwise::detail
