// libspanwise is built for any x86-64, where std::fma is a library call some 30 times slower than
// the instruction.
#pragma once

#include <spanwise/detail/contract/compiler.hpp>

namespace spanwise::detail {

#if SPANWISE_DETAIL_CHOOSES_FMA

template <class Work>
[[gnu::target("avx2,fma")]] void run_with_avx2(const Work& work) {
  work();
}

/// Calls `work`, which must be forced inline, compiled for the best that this processor has.
template <class Work>
SPANWISE_DETAIL_INLINE inline void with_hardware_fma(const Work& work) {
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    run_with_avx2(work);
  } else {
    work();
  }
}

#else

template <class Work>
SPANWISE_DETAIL_INLINE inline void with_hardware_fma(const Work& work) {
  work();
}

#endif

}  // namespace spanwise::detail
