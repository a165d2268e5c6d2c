// With one case's macro defined, this file must fail to compile with the message beside it, and
// with no other error. With none, each case is its corrected twin, and the file must compile.
#include <spanwise/config.hpp>

#ifdef GEMM_NATIVE_NOT_BUILT
#undef SPANWISE_NATIVE
#define SPANWISE_NATIVE 0
#endif

#include <complex>

#include <spanwise/blas.hpp>

namespace sw = spanwise;

template <class T, int Rank = 2>
using input = const sw::array<T, Rank>&;

void products(const sw::queue& q, input<sw::bf16> a, [[maybe_unused]] input<float> wide,
              [[maybe_unused]] input<sw::bf16, 3> batch, sw::array<float, 2>& c,
              [[maybe_unused]] sw::array<sw::f16, 2>& other) {
#if defined(GEMM_NATIVE_NOT_BUILT)  // this build has no native kernels
  sw::gemm(q, a, a, c, {}, sw::native);
#elif defined(GEMM_MIXED_INPUTS)      // inputs must both be double, float, bf16 or f16
  sw::gemm(q, a, wide, c);
#elif defined(GEMM_OUTPUT_TYPE)       // output has its inputs' type, or float
  sw::gemm(q, a, a, other);
#elif defined(GEMM_CONST_OUTPUT)      // output must not be const
  sw::gemm(q, a, a, wide);
#elif defined(GEMM_UNBATCHED_OUTPUT)  // a batch in needs a batch out
  sw::gemm(q, batch, a, c);
#else
  sw::gemm(q, a, a, c, {}, sw::portable);
#endif
}

void layers(const sw::queue& q, input<sw::f16> x, sw::array<sw::f16, 2>& y, input<float, 1> bias,
            [[maybe_unused]] sw::array<float, 2>& dw) {
#if defined(GEMM_STRIDED_BIAS)  // a bias is one row of adjacent floats
  sw::linear_forward(q, x, x, y, {.bias = bias.whole().every(2)});
#elif defined(GEMM_NARROW_DW)  // dw accumulates, so it must be float
  sw::linear_backward_dw(q, x, x, y);
#else
  sw::linear_forward(q, x, x, y, {.bias = bias});
  sw::linear_backward_dw(q, x, x, dw);
#endif
}

void routines(const sw::queue& q, input<std::complex<float>> a,
              sw::array<std::complex<float>, 2>& c, input<std::complex<float>, 1> x,
              sw::array<std::complex<float>, 1>& y, [[maybe_unused]] input<float, 1> reals) {
#if defined(GEMM_COMPLEX_BIAS)  // a complex product has no bias
  sw::gemm(q, a, a, c, {.bias = x});
#elif defined(BLAS_MIXED_TYPES)        // arguments must all be double, all float, or all complex
  sw::gemv(q, a, reals, y);
#elif defined(BLAS_MATRIX_AS_VECTOR)   // vectors have rank 1, and its matrices rank 2
  sw::axpy(q, 2, a, y);
#elif defined(BLAS_CONST_OUTPUT)       // output must not be const
  sw::trsm(q, sw::triangle::lower, c, a);
#elif defined(BLAS_CONJUGATED_VECTOR)  // this argument cannot be conjugated
  sw::gemv(q, a, sw::conjugated(x), y);
#else
  sw::gemm(q, sw::conjugated(a), a, c, {.alpha = {0, 1}});
  sw::gemv(q, sw::conjugated(a), x, y);
#endif
}

void element_types([[maybe_unused]] const sw::queue& q, [[maybe_unused]] input<long double> unknown,
                   [[maybe_unused]] sw::array<long double, 2>& c) {
#if defined(ELEMENT_TYPE_UNKNOWN)  // this type is not in the table of element types
  static_cast<void>(sw::detail::element_type_of<long double>);
#elif defined(GEMM_UNKNOWN_TYPE)  // inputs must both be double, float, bf16 or f16
  sw::gemm(q, unknown, unknown, c);
#else
  static_assert(sw::detail::element_type_of<sw::f16> == sw::detail::element_type::f16);
#endif
}
