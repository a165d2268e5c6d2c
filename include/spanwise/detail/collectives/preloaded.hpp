// The numbers that a GPU's thread reads for a few items, loaded ahead of their turns.
#pragma once

#include <spanwise/detail/launch/bound.hpp>
#include <spanwise/offload/device_pointer.hpp>

namespace spanwise::detail {

template <class Bound>
inline constexpr bool has_indices = requires(Bound bound) { bound.indices; };

#if SPANWISE_DETAIL_GPU_PASS

/// A kernel calls `load` for each round that has an item, and then `finish_loads`.
template <class Bound, int Rounds, bool MayLoad>
struct preloaded {
  SPANWISE_DETAIL_INLINE void load(int /*round*/, const Bound&, const auto& /*who*/) {}
  /// Returns false if an index is out of range.
  SPANWISE_DETAIL_INLINE bool finish_loads(const Bound&) { return true; }
  SPANWISE_DETAIL_INLINE void demand() const {}
  SPANWISE_DETAIL_INLINE const Bound& in_place_of(const Bound& bound, int /*round*/) const {
    return bound;
  }
};

template <class Bound, int Rounds>
  requires(Bound::is_number && !Bound::writes_element && !checked_build)
struct preloaded<Bound, Rounds, true> {
  static constexpr auto no_index() {
    if constexpr (has_indices<Bound>) {
      return typename Bound::unsigned_index{};
    } else {
      return nothing{};
    }
  }

  std::remove_const_t<typename Bound::element_type> values[Rounds]{};
  decltype(no_index()) indices[Rounds]{};

  SPANWISE_DETAIL_INLINE void load(int round, const Bound& bound, const auto& who) {
    if constexpr (has_indices<Bound>) {
      indices[round] = static_cast<typename Bound::unsigned_index>(bound.index_of(who));
    } else {
      values[round] = bound.get(on_this_device{}(bound.pointer()), who);
    }
  }

  /// One test for all indices is cheaper, and keeps the assembler from loading them one by one.
  SPANWISE_DETAIL_INLINE bool finish_loads([[maybe_unused]] const Bound& bound) {
    if constexpr (has_indices<Bound>) {
      auto largest = indices[0];
      for (const auto index : indices) largest = index > largest ? index : largest;
      const bool are_sound = largest <= bound.last_index;
      for (int round = 0; round < Rounds; ++round)
        values[round] = bound.at(on_this_device{}(bound.pointer()), are_sound ? indices[round] : 0);
      return are_sound;
    } else {
      return true;
    }
  }

  SPANWISE_DETAIL_INLINE void demand() const {
    for (const auto value : values) gpu::demand(value);
  }
  SPANWISE_DETAIL_INLINE bound_in_register<Bound> in_place_of(const Bound& bound, int round) const {
    return {{}, bound, values + round};
  }
};

#endif

}  // namespace spanwise::detail
