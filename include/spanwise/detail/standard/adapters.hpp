// What the C library's functions need beyond spanwise's own.
#pragma once

#include <utility>

#include <spanwise/detail/math/functions.hpp>

namespace spanwise::detail::math {

/// Compilers have always made a square one product, and codes count on its speed.
template <class T>
SPANWISE_DETAIL_MATH T standard_pow(T x, T y) {
  return y == 2 ? x * x : evaluate<pow<T>>(x, y);
}

template <class T>
SPANWISE_DETAIL_MATH void standard_sincos(T x, T* sine, T* cosine) {
  const sine_and_cosine<T> both = evaluate<sincos<T>>(x);
  *sine = both.sine;
  *cosine = both.cosine;
}

/// It needs the macros of <cmath>, so after_cmath.hpp defines it.
template <class T>
SPANWISE_DETAIL_MATH int standard_ilogb(T x);

// Every vendor's `fmod` and `remainder` are exact.
#if defined(__NVPTX__)
#define SPANWISE_DETAIL_VENDORS(name, ...) \
  (sizeof(T) == 4 ? T(__nv_##name##f(__VA_ARGS__)) : T(__nv_##name(__VA_ARGS__)))
#elif defined(__AMDGPU__)
#define SPANWISE_DETAIL_VENDORS(name, ...) \
  (sizeof(T) == 4 ? T(__ocml_##name##_f32(__VA_ARGS__)) : T(__ocml_##name##_f64(__VA_ARGS__)))
#else
#define SPANWISE_DETAIL_VENDORS(name, ...) \
  (sizeof(T) == 4 ? T(__builtin_##name##f(__VA_ARGS__)) : T(__builtin_##name(__VA_ARGS__)))
#endif

template <class T>
SPANWISE_DETAIL_MATH T vendors_fmod(T x, T y) {
  return SPANWISE_DETAIL_VENDORS(fmod, x, y);
}

template <class T>
SPANWISE_DETAIL_MATH T vendors_remainder(T x, T y) {
  return SPANWISE_DETAIL_VENDORS(remainder, x, y);
}

template <class T>
SPANWISE_DETAIL_MATH T standard_remquo(T x, T y, int* quotient) {
  const T remainder = vendors_remainder(x, y);
  *quotient = low_quotient(x, y, remainder, vendors_fmod(x, 8 * y));
  return remainder;
}

#if defined(__NVPTX__) || defined(__AMDGPU__)

/// POSIX's Bessel functions. The link refuses a kernel that reaches this, by its name.
template <class T>
[[gnu::noinline]] T vendors_bessel(bool is_second_kind, int order, T x) {
#ifdef __NVPTX__
  return is_second_kind ? SPANWISE_DETAIL_VENDORS(yn, order, x)
                        : SPANWISE_DETAIL_VENDORS(jn, order, x);
#else
  T lower = is_second_kind ? SPANWISE_DETAIL_VENDORS(y0, x) : SPANWISE_DETAIL_VENDORS(j0, x);
  T upper = is_second_kind ? SPANWISE_DETAIL_VENDORS(y1, x) : SPANWISE_DETAIL_VENDORS(j1, x);
  for (int n = 1; n <= order; ++n) lower = std::exchange(upper, 2 * n / x * upper - lower);
  return lower;
#endif
}

#endif

}  // namespace spanwise::detail::math
