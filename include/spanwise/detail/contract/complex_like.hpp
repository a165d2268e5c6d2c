// Recognises std::complex without including it.
#pragma once

#include <concepts>

namespace spanwise::detail {

template <class T>
concept complex_like = std::floating_point<typename T::value_type> &&
                       sizeof(T) == 2 * sizeof(typename T::value_type) &&
                       requires(const T& z) { T(z.real(), z.imag()); };

template <template <class> class Complex, class T>
Complex<double> widen(Complex<T>);
double widen(double);

/// `double`, or the complex number of two.
template <class T>
using in_double = decltype(detail::widen(T{}));

}  // namespace spanwise::detail
