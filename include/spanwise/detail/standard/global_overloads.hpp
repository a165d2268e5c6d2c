// Makes an unqualified call choose the overload that namespace std has, as a GPU's pass does
// anyway.
//
// Including <math.h> would do that too, but it clashes with programs' own `abs` or `lerp`.
#pragma once

#include <spanwise/detail/standard/c_functions.hpp>

// Any overload of the standard's or the user's is preferred to a variadic template.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPANWISE_DETAIL_FORWARD(name, ...)                                                         \
  template <class... Number>                                                                       \
    requires(std::is_arithmetic_v<std::remove_pointer_t<Number>> && ...)                           \
  SPANWISE_DETAIL_INLINE constexpr auto name(Number... number) -> decltype(std::name(number...)) { \
    return std::name(number...);                                                                   \
  }

#ifdef __clang__
// Clang ignores a function with such a parameter when it takes an address, so `integrate(sin)`
// still means the C function. `enable_if` breaks the tie for an integer.
#define SPANWISE_DETAIL_OVERLOAD(name, T, ...)                                     \
  SPANWISE_DETAIL_INLINE inline T name(T x, const void* const                      \
                                            __attribute__((pass_object_size(0))) = \
                                                nullptr) noexcept __VA_ARGS__ {    \
    return std::name(x);                                                           \
  }
#define SPANWISE_DETAIL_FORWARD_UNARY(name, ...) \
  SPANWISE_DETAIL_OVERLOAD(name, float, )        \
  SPANWISE_DETAIL_OVERLOAD(name, long double, )  \
  SPANWISE_DETAIL_OVERLOAD(name, double, __attribute__((enable_if(true, ""))))
#else
#define SPANWISE_DETAIL_FORWARD_UNARY SPANWISE_DETAIL_FORWARD
#endif

// clang-format off
#define SPANWISE_DETAIL_EXACT_UNARY_NAMES(G) \
  G(sqrt, ) G(fabs, ) G(floor, ) G(ceil, ) G(trunc, ) G(round, ) G(rint, ) G(nearbyint, ) G(logb, )
#define SPANWISE_DETAIL_OTHER_NAMES(G) \
  G(abs, ) G(pow, ) G(hypot, ) G(atan2, ) G(fma, ) G(fmin, ) G(fmax, ) G(fdim, ) G(fmod, ) \
  G(remainder, ) G(remquo, ) G(copysign, ) G(nextafter, ) G(ldexp, ) G(scalbn, ) G(scalbln, ) \
  G(frexp, ) G(modf, )
// clang-format on

SPANWISE_DETAIL_UNARY_NAMES(SPANWISE_DETAIL_FORWARD_UNARY, )
SPANWISE_DETAIL_EXACT_UNARY_NAMES(SPANWISE_DETAIL_FORWARD_UNARY)
SPANWISE_DETAIL_OTHER_NAMES(SPANWISE_DETAIL_FORWARD)
// NOLINTEND(bugprone-macro-parentheses)
