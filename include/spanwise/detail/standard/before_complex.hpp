// The functions of std::complex. Their constraint puts them before the standard library's
// templates.
#pragma once

#include <spanwise/detail/math/complex_functions.hpp>
#include <spanwise/detail/standard/c_functions.hpp>

namespace std {

template <class>
class complex;

}  // namespace std

namespace spanwise::detail::math {

template <class T>
concept float_or_double = std::same_as<T, float> || std::same_as<T, double>;

template <class T>
SPANWISE_DETAIL_INLINE constexpr complex_number<T> parts_of(const std::complex<T>& z) {
  return {z.real(), z.imag()};
}

template <class T>
SPANWISE_DETAIL_INLINE constexpr std::complex<T> from_parts(complex_number<T> z) {
  return {z.re, z.im};
}

}  // namespace spanwise::detail::math

namespace std {

#define SPANWISE_DETAIL_COMPLEX_FUNCTION(name)                 \
  template <::spanwise::detail::math::float_or_double T>       \
  complex<T> name(const complex<T>& z) {                       \
    namespace math = ::spanwise::detail::math;                 \
    return math::from_parts(math::c##name(math::parts_of(z))); \
  }
// clang-format off
#define SPANWISE_DETAIL_COMPLEX_NAMES(G) \
  G(proj) G(sqrt) G(exp) G(log) G(sin) G(cos) G(tan) G(sinh) G(cosh) G(tanh) \
  G(asin) G(acos) G(atan) G(asinh) G(acosh) G(atanh)
// clang-format on
SPANWISE_DETAIL_COMPLEX_NAMES(SPANWISE_DETAIL_COMPLEX_FUNCTION)

template <::spanwise::detail::math::float_or_double T>
SPANWISE_DETAIL_ADDRESSABLE inline T abs(const complex<T>& z) {
  return ::spanwise::detail::math::cabs<T>({z.real(), z.imag()});
}

template <::spanwise::detail::math::float_or_double T>
SPANWISE_DETAIL_ADDRESSABLE inline T arg(const complex<T>& z) {
  return ::spanwise::detail::math::carg<T>({z.real(), z.imag()});
}

template <::spanwise::detail::math::float_or_double T>
complex<T> pow(const complex<T>& base, const complex<T>& exponent) {
  namespace math = ::spanwise::detail::math;
  return math::from_parts(math::cpow(math::parts_of(base), math::parts_of(exponent)));
}

}  // namespace std
