// The atomic operations behind `add_into`.
#pragma once

#include <type_traits>

#include <spanwise/offload/gpu.hpp>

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

/// An integer on its way to one of a target's places.
struct placed_addend {
  std::int64_t place = 0, units = 0;
};

/// Where neighbouring threads add to the same place, as for sorted particles, the first of them
/// gets all their units, and the others none.
SPANWISE_DETAIL_INLINE inline void pool_with_neighbours([[maybe_unused]] const void* target,
                                                        [[maybe_unused]] std::int64_t& units) {
#ifdef __NVPTX__
  if (!gpu::is_whole_warp()) return;
  const int lane = __nvvm_read_ptx_sreg_laneid();
  const bool is_small = units >> 57 == units >> 63;  // So that 32 cannot overflow.
  const unsigned firsts = gpu::ballot(gpu::shuffle(target, lane - 1) != target || !is_small) | 1U;
  const unsigned starts = firsts | gpu::ballot(!is_small) << 1;
  if (__builtin_popcount(starts) > gpu::warp_size / 2) return;
  const int followers = __builtin_ctz((starts >> 1 | 1U << 31) >> lane);
#pragma unroll
  for (int distance = 1; distance < gpu::warp_size; distance *= 2)
    if (const std::int64_t more = gpu::shuffle(units, lane + distance); distance <= followers)
      units += more;
  if ((starts >> lane & 1) == 0) units = 0;
#endif
}

/// A thread's addends in a row tend to go to adjacent places, which the memory serves as one if one
/// instruction has both. So, in a warp with one `target`, each pair of threads puts the first's in
/// `one`, and the second's in `other`.
SPANWISE_DETAIL_INLINE inline void trade_with_neighbour([[maybe_unused]] const void* target,
                                                        [[maybe_unused]] placed_addend& one,
                                                        [[maybe_unused]] placed_addend& other) {
#ifdef __NVPTX__
  if (!gpu::is_whole_warp()) return;
  const int lane = __nvvm_read_ptx_sreg_laneid();
  const bool is_first = lane % 2 == 0;
  if (gpu::ballot(gpu::shuffle(target, lane ^ 1) != target) != 0) return;
  const auto trade = [&](std::int64_t& kept, std::int64_t& given) SPANWISE_DETAIL_INLINE {
    const std::int64_t taken = gpu::shuffle(is_first ? +given : +kept, lane ^ 1);
    kept = is_first ? +kept : taken;
    given = is_first ? taken : +given;
  };
  trade(one.place, other.place);
  trade(one.units, other.units);
#endif
}

/// Sets a flag that many threads set. They read it first, from a GPU's nearest cache: an outdated 0
/// only costs another store.
SPANWISE_DETAIL_INLINE inline void set_once(int& flag) {
  if ((gpu_pass ? flag : __atomic_load_n(&flag, __ATOMIC_RELAXED)) == 0)
    __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
}

}  // namespace spanwise::detail
