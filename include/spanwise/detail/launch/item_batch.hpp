// Runs a few items on one GPU thread, with all their loads in flight and only one copy of the body.
#pragma once

#include <spanwise/detail/launch/item_kernel.hpp>

namespace spanwise::detail {

#if SPANWISE_DETAIL_GPU_PASS

/// For an argument that stays in memory. Its elements, if it has any, are brought into the cache.
template <class Bound, int Most, bool IsHeld>
struct batch_of {
  SPANWISE_DETAIL_INLINE batch_of(const Bound& bound, const auto& items) {
    if constexpr (is_streamed_input<Bound>) {
#pragma unroll
      for (int i = 1; i < Most; ++i)
        gpu::prefetch(&bound.get(on_this_device{}(bound.pointer()), items[i]));
    }
  }
  SPANWISE_DETAIL_INLINE const Bound& front(const Bound& bound) { return bound; }
  SPANWISE_DETAIL_INLINE void pop() {}
};

/// Numbers wait in registers. The compiler drops the load of what the body replaces.
template <class Bound, int Most>
struct batch_of<Bound, Most, true> {
  typename Bound::element_type* places[Most];
  std::remove_const_t<typename Bound::element_type> values[Most];

  SPANWISE_DETAIL_INLINE batch_of(const Bound& bound, const auto& items) {
#pragma unroll
    for (int i = 0; i < Most; ++i) {
      places[i] = &bound.get(on_this_device{}(bound.pointer()), items[i]);
      values[i] = *places[i];
    }
  }
  SPANWISE_DETAIL_INLINE bound_in_register<Bound> front(const Bound& bound) {
    return {{}, bound, values};
  }
  SPANWISE_DETAIL_INLINE void pop() {
    if constexpr (Bound::writes_element) *places[0] = values[0];
#pragma unroll
    for (int i = 1; i < Most; ++i) places[i - 1] = places[i], values[i - 1] = values[i];
  }
};

/// Runs `item_for(i)` for each i below `count`, which is from 1 to `Most`.
template <int Most, int Leader, class Body, std::size_t... Index, class... Bound>
SPANWISE_DETAIL_INLINE inline void run_batch(
    const item_work<Leader, Body, indexed_pack<std::index_sequence<Index...>, Bound...>>& work,
    int count, const auto& item_for) {
  // Many numbers would take many registers.
  constexpr bool may_hold =
      may_hold_numbers<std::remove_cvref_t<decltype(work)>> && (0 + ... + Bound::is_number) <= 4;
  decltype(item_for(0)) own[Most];
#pragma unroll
  for (int i = 0; i < Most; ++i) own[i] = item_for(i < count ? i : 0);
  [&](auto&&... batches) SPANWISE_DETAIL_INLINE {
#pragma unroll 1
    for (; count > 0; --count) {
      work_of<Leader>(work.body, batches.front(member<Index>(work.bound))...)
          .template enter<on_this_device>([&](const auto& run)
                                              SPANWISE_DETAIL_INLINE { run(own[0]); });
      (batches.pop(), ...);
#pragma unroll
      for (int i = 1; i < Most; ++i) own[i - 1] = own[i];
    }
  }(batch_of<Bound, Most, (may_hold && Bound::is_number && Bound::is_self_contained)>(
      member<Index>(work.bound), own)...);
}

#endif

}  // namespace spanwise::detail
