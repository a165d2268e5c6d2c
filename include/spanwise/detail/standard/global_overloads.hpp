// Makes an unqualified call choose the overload that namespace std has.
//
// Including <math.h> would do that too, but it clashes with programs' own `abs` or `lerp`.
#pragma once

#include <spanwise/detail/standard/c_functions.hpp>

// Any overload of the standard's or the user's is preferred to a variadic template. Where the C
// function has the right result, the template stays out, so that the user's `log2(int)` still gets
// a `short`.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPANWISE_DETAIL_FORWARD_UNLESS(name, Result)                         \
  template <class... Number>                                                 \
    requires((std::is_arithmetic_v<std::remove_pointer_t<Number>> && ...) && \
             !std::is_same_v<decltype(std::name(Number{}...)), Result>)      \
  SPANWISE_DETAIL_ADDRESSABLE constexpr auto name(Number... number)          \
      -> decltype(std::name(number...)) {                                    \
    return std::name(number...);                                             \
  }
#define SPANWISE_DETAIL_FORWARD(name, ...) SPANWISE_DETAIL_FORWARD_UNLESS(name, double)

// clang-format off
#define SPANWISE_DETAIL_OTHER_NAMES(G) \
  G(sqrt, ) G(fabs, ) G(floor, ) G(ceil, ) G(trunc, ) G(round, ) G(rint, ) G(nearbyint, ) G(logb, ) \
  G(pow, ) G(hypot, ) G(atan2, ) G(fma, ) G(fmin, ) G(fmax, ) G(fdim, ) G(fmod, ) \
  G(remainder, ) G(remquo, ) G(copysign, ) G(nextafter, ) G(ldexp, ) G(scalbn, ) G(scalbln, ) \
  G(frexp, ) G(modf, )
// clang-format on

SPANWISE_DETAIL_UNARY_NAMES(SPANWISE_DETAIL_FORWARD, )
SPANWISE_DETAIL_OTHER_NAMES(SPANWISE_DETAIL_FORWARD)
SPANWISE_DETAIL_FORWARD_UNLESS(abs, int)
// NOLINTEND(bugprone-macro-parentheses)

// Libraries such as Eigen count on CUDA's global names wherever `__CUDA_ARCH__` is defined.
#ifdef __NVPTX__
using std::isfinite, std::isinf, std::isnan, std::signbit;
#endif

// C has no function of three arguments.
template <class... Number>
  requires(sizeof...(Number) == 3 && (std::is_arithmetic_v<Number> && ...) &&
           std::is_same_v<decltype(std::hypot(Number{}...)), double>)
SPANWISE_DETAIL_ADDRESSABLE constexpr double hypot(Number... number) {
  return std::hypot(number...);
}
