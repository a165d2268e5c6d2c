// spanwise::spanwise includes this before anything else in a source.
#pragma once

// GCC's vectoriser can change results whatever the flags. toolchain/cc1plus lists the faults, and
// defines the last macro where its narrower cure applies.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 14 && defined(__OPTIMIZE__) && \
    !defined(SPANWISE_VENDOR_MATH) && !defined(SPANWISE_DETAIL_VECTORISER_IS_CHECKED)
#if __GNUC__ == 12 && __GNUC_MINOR__ < 3 && defined(__FP_FAST_FMA)
#pragma GCC optimize("no-tree-loop-vectorize", "no-tree-slp-vectorize")
#else
#pragma GCC optimize("no-tree-slp-vectorize")
#endif
#endif

// Never called. Sources share their inline functions at the link only if this has the same code in
// both. Each line shows a flag that changes results, and most of those have no macro.
#if !defined(SPANWISE_VENDOR_MATH) && !__FINITE_MATH_ONLY__ && !defined(__ASSOCIATIVE_MATH__) && \
    !defined(__NVPTX__) && !defined(__AMDGPU__)
#pragma GCC diagnostic push
#ifdef __clang__
#pragma clang diagnostic ignored "-Wnan-infinity-disabled"
#endif
extern "C"
#ifdef __x86_64__
    [[gnu::target("fma")]]
#endif
    [[gnu::used, gnu::visibility("hidden"), gnu::section(".text.spanwise_flags_probe")]] inline void
    spanwise_flags_probe(volatile double* spanwise_x) {
  spanwise_x[0] = spanwise_x[0] * spanwise_x[1] + spanwise_x[2];
  spanwise_x[1] = spanwise_x[1] + 3 + 5;
  spanwise_x[2] = spanwise_x[2] / 3;
  spanwise_x[3] = spanwise_x[3] + 0;
  spanwise_x[4] = __builtin_isnan(spanwise_x[4]) ? 1 : 0;
  spanwise_x[5] = __builtin_isinf(spanwise_x[5]) ? 1 : 0;
}
#pragma GCC diagnostic pop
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
