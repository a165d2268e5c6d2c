// What the headers need to know about the compiler and the pass that is reading them.
#pragma once

#include <spanwise/config.hpp>

#ifdef __FAST_MATH__
#error "spanwise promises the same bits everywhere, which -ffast-math breaks; compile without it"
#endif

#if defined(__NVPTX__) || defined(__AMDGPU__)
#define SPANWISE_DETAIL_GPU_PASS 1
#else
#define SPANWISE_DETAIL_GPU_PASS 0
#endif

// Views are larger in a checked build. The tag turns mixing the two kinds into a link error.
#if SPANWISE_CHECKED
#define SPANWISE_DETAIL_CHECKED_ABI [[gnu::abi_tag("checked")]]
#else
#define SPANWISE_DETAIL_CHECKED_ABI
#endif

// For the thin layers between a kernel's entry and its body, which must vanish.
#define SPANWISE_DETAIL_INLINE __attribute__((always_inline))

namespace spanwise::detail {

inline constexpr bool checked_build = SPANWISE_CHECKED;
inline constexpr bool gpu_pass = SPANWISE_DETAIL_GPU_PASS;

/// Stands in for a member or a result that a generic protocol asks for and a type does not need.
struct nothing {};

}  // namespace spanwise::detail
