// What a host thread calls to run its block of a kernel.
#pragma once

#include <spanwise/detail/memory/dispatch.hpp>

namespace spanwise::detail {

template <class Kernel>
void run_host_block(const void* shared, index_t begin, index_t end) {
  const Kernel own = *static_cast<const Kernel*>(shared);  // So that no store can alias it.
  own.on_host(begin, end);
}

// In a source for any x86-64, a second copy has `fma` and wide vectors. Only under Clang can the
// math functions tell which copy they are in.
#if SPANWISE_DETAIL_CHOOSES_FMA && defined(__clang__) && defined(__OPTIMIZE__) && \
    !defined(SPANWISE_DETAIL_ONE_HOST_KERNEL)

template <class Kernel>
[[gnu::target("avx2,fma")]] void run_host_block_with_avx2(const void* shared, index_t begin,
                                                          index_t end) {
  const Kernel own = *static_cast<const Kernel*>(shared);
  SPANWISE_DETAIL_INLINE_CALL own.on_host(begin, end);
}

template <class Kernel>
block_function host_block_function() {
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  return has_avx2 ? run_host_block_with_avx2<Kernel> : run_host_block<Kernel>;
}

#else

template <class Kernel>
block_function host_block_function() {
  return run_host_block<Kernel>;
}

#endif

}  // namespace spanwise::detail
