// Whether spanwise's functions replace those of <cmath> and <complex> in this source.
#pragma once

#include <version>

// Flags that let the compiler rewrite arithmetic would ruin spanwise's functions, and ask for no
// fixed bits. CUDA and HIP sources have functions of their own.
#if defined(SPANWISE_VENDOR_MATH) || __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__) || \
    defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__) || defined(__CUDACC__) ||    \
    defined(__HIP__) || (defined(__GCC_IEC_559) && __GCC_IEC_559 == 0) ||                     \
    (defined(__x86_64__) && !defined(__SSE2_MATH__) && !defined(__NVPTX__) &&                 \
     !defined(__AMDGPU__))
#define SPANWISE_DETAIL_REPLACES_MATH 0
#elif defined(__GLIBCXX__)
#define SPANWISE_DETAIL_REPLACES_MATH 1
#else
#define SPANWISE_DETAIL_REPLACES_MATH 0
#pragma message \
    "spanwise: <cmath> has the same bits everywhere only with libstdc++; call sw::exp and the like, and define SPANWISE_VENDOR_MATH to accept that"
#endif
