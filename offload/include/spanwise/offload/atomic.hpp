// The atomic operations behind `add_into`.
#pragma once

#include <type_traits>

#include <spanwise/detail/contract/compiler.hpp>

namespace spanwise::detail {

/// Returns the value before.
template <class T>
SPANWISE_DETAIL_INLINE inline T atomic_add(T& target, T addend) {
#ifndef __clang__
  if constexpr (std::is_floating_point_v<T>) {  // GCC's builtin takes only integers.
    T seen, sum;
    __atomic_load(&target, &seen, __ATOMIC_RELAXED);
    do {
      sum = seen + addend;
    } while (
        !__atomic_compare_exchange(&target, &seen, &sum, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    return seen;
  } else
#endif
    return __atomic_fetch_add(&target, addend, __ATOMIC_RELAXED);
}

/// Sets a flag that many threads set. They read it first, from a GPU's nearest cache: an outdated 0
/// only costs another store.
SPANWISE_DETAIL_INLINE inline void set_once(int& flag) {
  if ((gpu_pass ? flag : __atomic_load_n(&flag, __ATOMIC_RELAXED)) == 0)
    __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
}

}  // namespace spanwise::detail
