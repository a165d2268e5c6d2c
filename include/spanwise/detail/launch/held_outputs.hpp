// Runs a GPU thread's items with their results in registers, and stores them all at the end. The
// assembler moves no load above a store, and branches that each store would write a sector twice.
#pragma once

#include <spanwise/detail/launch/item_work.hpp>
#include <spanwise/offload/device_pointer.hpp>

#if SPANWISE_DETAIL_GPU_PASS

namespace spanwise::detail {

template <class Bound, int Count, bool IsHeld>
struct held_output {
  SPANWISE_DETAIL_INLINE const Bound& in_place_of(const Bound& bound, int, const auto&) {
    return bound;
  }
  SPANWISE_DETAIL_INLINE void store() const {}
};

template <class Bound, int Count>
struct held_output<Bound, Count, true> {
  typename Bound::element_type *places[Count], values[Count];

  /// The compiler drops the load of what the body replaces.
  SPANWISE_DETAIL_INLINE bound_in_register<Bound> in_place_of(const Bound& bound, int i,
                                                              const auto& who) {
    places[i] = &bound.get(on_this_device{}(bound.pointer()), who);
    values[i] = *places[i];
    return {{}, bound, values + i};
  }
  SPANWISE_DETAIL_INLINE void store() const {
    for (int i = 0; i < Count; ++i) *places[i] = values[i];
  }
};

/// A lone item's `update` stays in memory, since the body may leave it alone.
template <class Bound, int Count>
inline constexpr bool is_held_output = Bound::is_number && Bound::is_self_contained &&
                                       Bound::writes_element && (Bound::overwrites || Count > 1);

template <class Work>
inline constexpr bool may_hold_numbers = false;
/// A fused body may read what an earlier one writes.
template <int Leader, class Body, class Indices, class... Bound>
inline constexpr bool may_hold_numbers<item_work<Leader, Body, indexed_pack<Indices, Bound...>>> =
    !checked_build && !requires(Body body) { body.stages; } && (!Bound::skips_items && ...);

/// Runs `items[i]` for each i below `Count`.
template <int Count, int Leader, class Body, std::size_t... Index, class... Bound>
SPANWISE_DETAIL_INLINE inline void run_then_store(
    const item_work<Leader, Body, indexed_pack<std::index_sequence<Index...>, Bound...>>& work,
    const auto& items) {
  using work_type = std::remove_cvref_t<decltype(work)>;
  if constexpr (may_hold_numbers<work_type> && (is_held_output<Bound, Count> || ...) &&
                (Count == 1 || ((is_held_output<Bound, Count> || !Bound::writes_element) && ...))) {
    pack<held_output<Bound, Count, is_held_output<Bound, Count>>...> held;
#pragma unroll
    for (int i = 0; i < Count; ++i)
      work_of<Leader>(work.body,
                      member<Index>(held).in_place_of(member<Index>(work.bound), i, items[i])...)
          .template enter<on_this_device>([&](const auto& run)
                                              SPANWISE_DETAIL_INLINE { run(items[i]); });
    (member<Index>(held).store(), ...);
  } else {
    work.template enter<on_this_device>([&](const auto& run) SPANWISE_DETAIL_INLINE {
#pragma unroll
      for (int i = 0; i < Count; ++i) run(items[i]);
    });
  }
}

}  // namespace spanwise::detail

#endif
