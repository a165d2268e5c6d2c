// The products and quotients of std::complex. Compilers and their libraries each have their own.
#pragma once

#include <spanwise/detail/math/complex_arithmetic.hpp>

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPANWISE_DETAIL_COMPLEX_OPERATOR(operation, function, T, Other)                  \
  template <>                                                                            \
  SPANWISE_DETAIL_INLINE constexpr std::complex<T>& std::complex<T>::operator operation( \
      const std::complex<Other>& other) {                                                \
    const auto result = ::spanwise::detail::math::function<T>(                           \
        {real(), imag()}, {static_cast<T>(other.real()), static_cast<T>(other.imag())}); \
    return *this = complex(result.re, result.im);                                        \
  }
#define SPANWISE_DETAIL_COMPLEX_OPERATORS(T, Other)               \
  SPANWISE_DETAIL_COMPLEX_OPERATOR(*=, complex_product, T, Other) \
  SPANWISE_DETAIL_COMPLEX_OPERATOR(/=, complex_quotient, T, Other)
// NOLINTEND(bugprone-macro-parentheses)

SPANWISE_DETAIL_COMPLEX_OPERATORS(float, float)
SPANWISE_DETAIL_COMPLEX_OPERATORS(float, double)
SPANWISE_DETAIL_COMPLEX_OPERATORS(double, float)
SPANWISE_DETAIL_COMPLEX_OPERATORS(double, double)
