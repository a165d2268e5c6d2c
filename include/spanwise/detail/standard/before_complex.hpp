// Hides the builtins that the standard library's <complex> calls, as before_cmath.hpp does.
#pragma once

#include <spanwise/detail/math/complex_functions.hpp>

namespace spanwise::detail::math {

constexpr complex_number<float> from_c(__complex__ float z) { return {__real__ z, __imag__ z}; }
constexpr complex_number<double> from_c(__complex__ double z) { return {__real__ z, __imag__ z}; }

constexpr __complex__ float to_c(complex_number<float> z) { return {z.re, z.im}; }
constexpr __complex__ double to_c(complex_number<double> z) { return {z.re, z.im}; }
constexpr auto to_c(std::floating_point auto x) { return x; }

}  // namespace spanwise::detail::math

namespace std {

// NOLINTBEGIN(bugprone-reserved-identifier)
#define SPANWISE_DETAIL_HIDE_COMPLEX_BUILTIN(builtin, name) \
  template <class... Complex> \
  auto builtin(Complex... z) { \
    namespace math = ::spanwise::detail::math; \
    return math::to_c(math::name(math::from_c(z)...)); \
  }
#define SPANWISE_DETAIL_HIDE(name) \
  SPANWISE_DETAIL_HIDE_COMPLEX_BUILTIN(__builtin_##name, name) \
  SPANWISE_DETAIL_HIDE_COMPLEX_BUILTIN(__builtin_##name##f, name)

// clang-format off
#define SPANWISE_DETAIL_COMPLEX_NAMES(G) \
  G(cabs) G(carg) G(cproj) G(csqrt) G(cexp) G(clog) G(cpow) G(csin) G(ccos) G(ctan) G(csinh) \
  G(ccosh) G(ctanh) G(casin) G(cacos) G(catan) G(casinh) G(cacosh) G(catanh)
// clang-format on
SPANWISE_DETAIL_COMPLEX_NAMES(SPANWISE_DETAIL_HIDE)
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace std
