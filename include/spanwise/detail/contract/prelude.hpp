// spanwise::spanwise includes this before anything else in a source.
#pragma once

// This empty section tells the link to keep the source's own copies of inline functions.
#if !defined(SPANWISE_VENDOR_MATH) && !defined(__NVPTX__) && !defined(__AMDGPU__)
asm(".pushsection .spanwise.own_inlines,\"e\"\n.popsection");
#endif

// Until 12.3, GCC's vectoriser fuses a pair such as a * b - c and d * e + f whatever the flags.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ == 12 && __GNUC_MINOR__ < 3 && \
    defined(__FP_FAST_FMA) && defined(__OPTIMIZE__) && !defined(SPANWISE_VENDOR_MATH)
#pragma GCC optimize("no-tree-loop-vectorize", "no-tree-slp-vectorize")
#endif

// Eigen's SIMD code does not compile for a GPU, and sums in an order that depends on the processor.
// The alignment stays as it is with SIMD, since other sources may share Eigen's objects.
#if !defined(SPANWISE_KEEP_EIGEN_SIMD) && !defined(EIGEN_DONT_VECTORIZE)
#define EIGEN_DONT_VECTORIZE
#if !defined(EIGEN_MAX_ALIGN_BYTES) && !defined(EIGEN_MAX_STATIC_ALIGN_BYTES) && \
    !defined(EIGEN_DONT_ALIGN) && !defined(EIGEN_DONT_ALIGN_STATICALLY)
#if defined(__AVX512F__)
#define EIGEN_MAX_ALIGN_BYTES 64
#elif defined(__AVX__)
#define EIGEN_MAX_ALIGN_BYTES 32
#else
#define EIGEN_MAX_ALIGN_BYTES 16
#endif
#define EIGEN_MAX_STATIC_ALIGN_BYTES EIGEN_MAX_ALIGN_BYTES
#endif
#endif
