// Defines the C functions that the standard library's <cmath> has declared.
#pragma once

#include <spanwise/detail/standard/c_functions.hpp>

template <class T>
SPANWISE_DETAIL_MATH int spanwise::detail::math::standard_ilogb(T x) {
  return ilogb(x, FP_ILOGB0, FP_ILOGBNAN);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#ifdef __clang__

#define SPANWISE_DETAIL_DEFINE(result, name, parameters, value) \
  extern "C" SPANWISE_DETAIL_MATH result name parameters noexcept { return value; }

#else

// GCC lets a function that it has built in, and only such a one, be defined as constexpr.
#define SPANWISE_DETAIL_SPECIFIER_0 inline
#define SPANWISE_DETAIL_SPECIFIER_1 constexpr
#define SPANWISE_DETAIL_SPECIFIER_FOR(digit) SPANWISE_DETAIL_SPECIFIER_##digit
#define SPANWISE_DETAIL_SPECIFIER(is_built_in) SPANWISE_DETAIL_SPECIFIER_FOR(is_built_in)

// Renaming a function before its definition would rename the builtin too.
#define SPANWISE_DETAIL_DEFINE_AS(specifier, result, name, parameters, value) \
  extern "C" specifier result name parameters noexcept { return value; }      \
  extern "C" specifier result name parameters noexcept SPANWISE_DETAIL_SYMBOL(name);
#define SPANWISE_DETAIL_DEFINE(result, name, ...)                                         \
  SPANWISE_DETAIL_DEFINE_AS(SPANWISE_DETAIL_SPECIFIER(__has_builtin(name)), result, name, \
                            __VA_ARGS__)

#endif
// NOLINTEND(bugprone-macro-parentheses)

SPANWISE_DETAIL_FOR_BOTH_TYPES(SPANWISE_DETAIL_STANDARD_FUNCTIONS, SPANWISE_DETAIL_DEFINE)
SPANWISE_DETAIL_FOR_BOTH_TYPES(SPANWISE_DETAIL_OTHER_FUNCTIONS, SPANWISE_DETAIL_DEFINE)
