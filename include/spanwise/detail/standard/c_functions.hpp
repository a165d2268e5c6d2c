// The functions of the C library that spanwise replaces.
//
// Each list calls F(result, name, parameters, value) for a type T, whose names end in the suffix f.
// m stands for the namespace of the math functions.
#pragma once

#include <spanwise/detail/standard/adapters.hpp>

#if defined(__NVPTX__) || defined(__AMDGPU__)
#define SPANWISE_DETAIL_ON_GPU(...) __VA_ARGS__
#else
#define SPANWISE_DETAIL_ON_GPU(...)
#endif

// The C library's `sqrt` sets errno, which would keep Clang from vectorising a loop. An AMD GPU has
// no such library.
#ifdef __clang__
#define SPANWISE_DETAIL_UNDER_CLANG(...) __VA_ARGS__
#else
#define SPANWISE_DETAIL_UNDER_CLANG(...)
#endif

// There Clang does not take the C names of the exact functions for its builtins.
#ifdef __AMDGPU__
#define SPANWISE_DETAIL_ON_AMD(...) __VA_ARGS__
#else
#define SPANWISE_DETAIL_ON_AMD(...)
#endif

// For a function whose address a program may pass on. GCC gives an error if it resolves such a call
// too late to inline it.
#ifdef __clang__
#define SPANWISE_DETAIL_ADDRESSABLE SPANWISE_DETAIL_INLINE
#else
#define SPANWISE_DETAIL_ADDRESSABLE
#endif

// Under a symbol of its own, a function does not replace the C library's for other sources, and
// the compiler does not take it for the one that it knows.
#define SPANWISE_DETAIL_SYMBOL(name) asm("spanwise_math_" #name)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
// clang-format off
#define SPANWISE_DETAIL_UNARY_NAMES(G, ...) \
  G(exp, __VA_ARGS__) G(exp2, __VA_ARGS__) G(expm1, __VA_ARGS__) G(log, __VA_ARGS__) \
  G(log2, __VA_ARGS__) G(log10, __VA_ARGS__) G(log1p, __VA_ARGS__) G(cbrt, __VA_ARGS__) \
  G(sin, __VA_ARGS__) G(cos, __VA_ARGS__) G(tan, __VA_ARGS__) G(asin, __VA_ARGS__) \
  G(acos, __VA_ARGS__) G(atan, __VA_ARGS__) G(sinh, __VA_ARGS__) G(cosh, __VA_ARGS__) \
  G(tanh, __VA_ARGS__) G(asinh, __VA_ARGS__) G(acosh, __VA_ARGS__) G(atanh, __VA_ARGS__) \
  G(erf, __VA_ARGS__) G(erfc, __VA_ARGS__) G(tgamma, __VA_ARGS__) G(lgamma, __VA_ARGS__)

#define SPANWISE_DETAIL_UNARY(name, F, T, f, m) F(T, name##f, (T x), m::evaluate<m::name<T>>(x))

#define SPANWISE_DETAIL_STANDARD_FUNCTIONS(F, T, f, m) \
  SPANWISE_DETAIL_UNARY_NAMES(SPANWISE_DETAIL_UNARY, F, T, f, m) \
  F(T, pow##f, (T x, T y), m::standard_pow(x, y)) \
  F(T, hypot##f, (T x, T y), m::evaluate<m::hypot<T>>(x, y)) \
  F(T, atan2##f, (T y, T x), m::evaluate<m::atan2<T>>(y, x)) \
  F(T, fma##f, (T x, T y, T z), m::fma_anywhere(x, y, z)) \
  F(T, fmin##f, (T x, T y), m::fmin(x, y)) \
  F(T, fmax##f, (T x, T y), m::fmax(x, y)) \
  F(T, fdim##f, (T x, T y), m::fdim(x, y)) \
  F(T, nextafter##f, (T x, T y), m::nextafter(x, y)) \
  F(T, ldexp##f, (T x, int n), m::ldexp(x, n)) \
  F(T, scalbn##f, (T x, int n), m::ldexp(x, n)) \
  F(T, scalbln##f, (T x, long n), m::ldexp(x, n)) \
  F(T, frexp##f, (T x, int* n), m::frexp(x, n)) \
  F(T, logb##f, (T x), m::logb(x)) \
  F(int, ilogb##f, (T x), m::standard_ilogb(x)) \
  F(T, modf##f, (T x, T* whole), m::modf(x, __builtin_trunc##f(x), whole)) \
  F(T, remquo##f, (T x, T y, int* n), m::standard_remquo(x, y, n)) \
  F(long, lrint##f, (T x), m::to_long(__builtin_rint##f(x))) \
  F(long long, llrint##f, (T x), m::to_long(__builtin_rint##f(x))) \
  F(long, lround##f, (T x), m::to_long(__builtin_round##f(x))) \
  F(long long, llround##f, (T x), m::to_long(__builtin_round##f(x))) \
  SPANWISE_DETAIL_UNDER_CLANG(F(T, sqrt##f, (T x), m::sqrt(x))) \
  SPANWISE_DETAIL_ON_AMD(F(T, floor##f, (T x), __builtin_elementwise_floor(x)) \
    F(T, ceil##f, (T x), __builtin_elementwise_ceil(x)) \
    F(T, trunc##f, (T x), __builtin_elementwise_trunc(x)) \
    F(T, round##f, (T x), __builtin_elementwise_round(x)) \
    F(T, rint##f, (T x), __builtin_elementwise_rint(x)) \
    F(T, nearbyint##f, (T x), __builtin_elementwise_nearbyint(x)) \
    F(T, fabs##f, (T x), __builtin_elementwise_abs(x)) \
    F(T, copysign##f, (T x, T y), __builtin_elementwise_copysign(x, y))) \
  SPANWISE_DETAIL_ON_GPU(F(T, fmod##f, (T x, T y), m::vendors_fmod(x, y))) \
  SPANWISE_DETAIL_ON_GPU(F(T, remainder##f, (T x, T y), m::vendors_remainder(x, y)))

// Those that namespace std has no overloads of.
#define SPANWISE_DETAIL_OTHER_FUNCTIONS(F, T, f, m) \
  F(T, exp10##f, (T x), m::evaluate<m::exp10<T>>(x)) \
  F(void, sincos##f, (T x, T* sine, T* cosine), m::standard_sincos(x, sine, cosine)) \
  SPANWISE_DETAIL_ON_GPU(F(T, nan##f, (const char*), m::format<T>::not_a_number)) \
  SPANWISE_DETAIL_ON_GPU(F(T, j0##f, (T x), m::vendors_bessel<T>(false, 0, x))) \
  SPANWISE_DETAIL_ON_GPU(F(T, j1##f, (T x), m::vendors_bessel<T>(false, 1, x))) \
  SPANWISE_DETAIL_ON_GPU(F(T, jn##f, (int n, T x), m::vendors_bessel<T>(false, n, x))) \
  SPANWISE_DETAIL_ON_GPU(F(T, y0##f, (T x), m::vendors_bessel<T>(true, 0, x))) \
  SPANWISE_DETAIL_ON_GPU(F(T, y1##f, (T x), m::vendors_bessel<T>(true, 1, x))) \
  SPANWISE_DETAIL_ON_GPU(F(T, yn##f, (int n, T x), m::vendors_bessel<T>(true, n, x)))

#define SPANWISE_DETAIL_FOR_BOTH_TYPES(LIST, F) \
  LIST(F, float, f, ::spanwise::detail::math) LIST(F, double, , ::spanwise::detail::math)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
