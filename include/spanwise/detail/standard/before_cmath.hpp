// The declarations that must come before the standard library's <cmath>.
#pragma once

#include <spanwise/detail/math/promotion.hpp>
#include <spanwise/detail/standard/c_functions.hpp>

// These guards hide Clang's headers that send the functions to a GPU vendor's library.
// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
#define __CLANG_CUDA_MATH_H__
#define __CLANG_CUDA_CMATH_H__
#define __CLANG_HIP_MATH_H__
#define __CLANG_HIP_CMATH_H__

// Clang renames a function only before its first use.
#ifdef __clang__
#define SPANWISE_DETAIL_RENAME(result, name, parameters, value) \
  extern "C" result name parameters noexcept SPANWISE_DETAIL_SYMBOL(name);
SPANWISE_DETAIL_FOR_BOTH_TYPES(SPANWISE_DETAIL_STANDARD_FUNCTIONS, SPANWISE_DETAIL_RENAME)
SPANWISE_DETAIL_FOR_BOTH_TYPES(SPANWISE_DETAIL_OTHER_FUNCTIONS, SPANWISE_DETAIL_RENAME)
#endif

namespace std {

// The library's overloads call builtins, and their names are looked up here first.
#define SPANWISE_DETAIL_HIDE_BUILTIN(result, name, parameters, value)   \
  template <class = void>                                               \
  SPANWISE_DETAIL_INLINE constexpr result __builtin_##name parameters { \
    return value;                                                       \
  }
SPANWISE_DETAIL_FOR_BOTH_TYPES(SPANWISE_DETAIL_STANDARD_FUNCTIONS, SPANWISE_DETAIL_HIDE_BUILTIN)

// A loop is vectorised only if those overloads are inlined, large as they then are.
#define SPANWISE_DETAIL_FORCE_INLINE(name, ...) \
  SPANWISE_DETAIL_ADDRESSABLE constexpr float name(float);
SPANWISE_DETAIL_UNARY_NAMES(SPANWISE_DETAIL_FORCE_INLINE, )
SPANWISE_DETAIL_ADDRESSABLE constexpr float pow(float, float);
SPANWISE_DETAIL_ADDRESSABLE constexpr float hypot(float, float);
SPANWISE_DETAIL_ADDRESSABLE constexpr float atan2(float, float);

// The same for mixed arguments, as in pow(x, 2). Its constraints put this before the library's
// template, and before sw::pow.
template <::spanwise::detail::real_argument X, ::spanwise::detail::real_argument Y>
  requires(is_arithmetic_v<X> && is_arithmetic_v<Y> && !is_same_v<X, Y>)
SPANWISE_DETAIL_ADDRESSABLE constexpr double pow(X x, Y y) {
  return ::spanwise::detail::math::standard_pow(static_cast<double>(x), static_cast<double>(y));
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

}  // namespace std
