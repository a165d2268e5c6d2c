// Correctly rounded quotients and roots of moderate numbers: those from 2^-100 to 2^100 in size.
//
// On NVIDIA `/` and `sqrt` refine an estimate, after a test for extreme operands that costs a
// `float` as much again. These leave the test out.
#pragma once

#include <spanwise/detail/math/real_tools.hpp>

namespace spanwise::detail::math {

template <class T>
SPANWISE_DETAIL_MATH T reciprocal(T x) {
#ifdef __NVPTX__
  if constexpr (sizeof(T) == 4) {
    const T estimate = __nvvm_rcp_approx_ftz_f(x);
    return fma(estimate, fma(-x, estimate, T{1}), estimate);
  }
#endif
  return 1 / x;
}

/// `dividend` may also be +0. Otherwise the quotient must be moderate too.
template <class T>
SPANWISE_DETAIL_MATH T quotient(T dividend, T divisor) {
#ifdef __NVPTX__
  if constexpr (sizeof(T) == 4) {
    const T inverse = reciprocal(divisor), estimate = dividend * inverse;
    return fma(fma(-divisor, estimate, dividend), inverse, estimate);
  }
#endif
  return dividend / divisor;
}

/// x may be large too, and a negative one gives NaN. With `MayBeZero` it is +0 or above 2^-70.
template <bool MayBeZero = false, class T>
SPANWISE_DETAIL_MATH T root(T x) {
#ifdef __NVPTX__
  if constexpr (sizeof(T) == 4) {
    const T inverse = __nvvm_rsqrt_approx_ftz_f(MayBeZero ? x + 0x1p-100F : x);
    const T estimate = x * inverse;
    return fma(fma(-estimate, estimate, x), inverse / 2, estimate);
  }
#endif
#if defined(__x86_64__) && !SPANWISE_DETAIL_GPU_PASS
  // The compiler would branch to the C library to set errno, and so not vectorise.
  return x < 0 ? format<T>::not_a_number : sqrt(abs(x));
#else
  return sqrt(x);
#endif
}

}  // namespace spanwise::detail::math
