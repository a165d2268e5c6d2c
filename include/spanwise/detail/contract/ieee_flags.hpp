// Refuses the compiler flags that would change the bits of the arithmetic in spanwise's headers.
#pragma once

#include <spanwise/detail/contract/compiler.hpp>

#if __FINITE_MATH_ONLY__
#error \
    "spanwise: its sums and math functions need NaN and infinity; compile without -ffinite-math-only"
#elif defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#error \
    "spanwise: its sums and math functions would change their bits; compile without -funsafe-math-optimizations, -fassociative-math, -freciprocal-math and -fno-signed-zeros"
#elif defined(__i386__) || \
    (defined(__x86_64__) && !defined(__SSE2_MATH__) && !SPANWISE_DETAIL_GPU_PASS)
#error "spanwise: x87 arithmetic rounds twice; compile for x86-64 without -mfpmath=387"
#endif

static_assert(sizeof(1.0) == 8,
              "spanwise: its constants need their precision; compile without "
              "-fsingle-precision-constant");

#if defined(__clang__) && !defined(__NVPTX__) && !defined(__AMDGPU__) && !__FINITE_MATH_ONLY__
// Clang has no macros for the other flags, but each makes one of these lines an error, and Clang
// prints the line with its comment.
// clang-format off
#pragma float_control(push)
#pragma STDC FENV_ACCESS ON  // spanwise: its sums and math functions would change their bits; compile without -ffast-math, -funsafe-math-optimizations, -fassociative-math, -freciprocal-math, -fno-signed-zeros and -fapprox-func
#pragma float_control(pop)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wgnu-line-marker"
#pragma clang diagnostic error "-Wnan-infinity-disabled"
// This line marker lets the error through even where CMake makes this a system header.
# 32 "ieee_flags.hpp"
static_assert(!__builtin_isnan(0.0) && !__builtin_isinf(0.0));  // spanwise: its sums and math functions need NaN and infinity; compile without -fno-honor-nans and -fno-honor-infinities
#pragma clang diagnostic pop
// clang-format on
#endif
