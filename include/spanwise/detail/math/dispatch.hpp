// Gives the math functions the processor's `fma` in a source that is compiled for any x86-64.
#pragma once

#include <spanwise/detail/math/real_tools.hpp>

namespace spanwise::detail::math {

#if SPANWISE_DETAIL_CHOOSES_FMA

template <auto Function, class... Argument>
[[gnu::noinline, gnu::target("fma")]] auto call_with_fma(Argument... argument) {
  return Function(argument...);
}

template <auto Function, class... Argument>
[[gnu::noinline, gnu::cold]] auto call_without_fma(Argument... argument) {
  return Function(argument...);
}

#else

template <auto Function, class... Argument>
[[gnu::noinline]] SPANWISE_DETAIL_MATH_CONSTEXPR auto call_with_fma(Argument... argument) {
  return Function(argument...);
}

#endif

#if SPANWISE_DETAIL_CHOOSES_FMA && defined(__clang__)

/// Only a function that is compiled for `fma` can inline this, and so know its result.
[[gnu::target("fma"), gnu::const]] inline bool probe_for_fma() { return true; }

/// Whether the function that this is inlined into has the instruction.
SPANWISE_DETAIL_MATH bool caller_has_fma() { return __builtin_constant_p(probe_for_fma()); }

#else

SPANWISE_DETAIL_MATH bool caller_has_fma() { return !SPANWISE_DETAIL_CHOOSES_FMA; }

#endif

/// Calls a function that is forced inline. Its code is copied to the caller only where that is
/// allowed and faster. Every source with <cmath> instantiates this for every function.
template <auto Function, bool MayInline = true, class... Argument>
SPANWISE_DETAIL_MATH auto evaluate(Argument... argument) {
#ifdef __OPTIMIZE__
  if constexpr (MayInline) {
    if (caller_has_fma()) return Function(argument...);
  }
#endif
#if SPANWISE_DETAIL_CHOOSES_FMA
  if (std::is_constant_evaluated()) return Function(argument...);
  if (!__builtin_cpu_supports("fma")) return call_without_fma<Function>(argument...);
#endif
  return call_with_fma<Function>(argument...);
}

/// The same, never inline.
template <auto Function, class... Argument>
SPANWISE_DETAIL_MATH auto call(Argument... argument) {
  return evaluate<Function, false>(argument...);
}

/// `fma` for a user's code. A call would cost more than the instruction.
template <class T>
SPANWISE_DETAIL_MATH T fma_anywhere(T a, T b, T c) {
#if SPANWISE_DETAIL_CHOOSES_FMA
  if (!std::is_constant_evaluated() && !caller_has_fma() && __builtin_cpu_supports("fma")) {
    // Volatile, so that it stays behind the test.
    if constexpr (sizeof(T) == 4) {
      asm volatile("vfmadd231ss {%2, %1, %0|%0, %1, %2}" : "+x"(c) : "x"(a), "x"(b));
    } else {
      asm volatile("vfmadd231sd {%2, %1, %0|%0, %1, %2}" : "+x"(c) : "x"(a), "x"(b));
    }
    return c;
  }
#endif
  return fma(a, b, c);
}

}  // namespace spanwise::detail::math
