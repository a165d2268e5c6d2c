// Rounds a body's addends to fixed point, and takes them to their sums.
#pragma once

#include <spanwise/detail/collectives/private_bins.hpp>
#include <spanwise/detail/contract/complex_like.hpp>
#include <spanwise/offload/device_pointer.hpp>
#include <spanwise/view.hpp>

namespace spanwise::detail {

/// What addends have shown of the resolution.
struct resolution_flags {
  int some_is_resolved = 0;  ///< An addend was large enough to keep its leading digits.
  int some_is_rounded = 0;   ///< One that was not has lost some.
};

/// What a GPU's thread has yet to pass on. Padding would keep it out of registers.
struct held_addends {
  placed_addend last;
  resolution_flags seen;
  std::int64_t count = 0;
};

/// The sums and wraps of imaginary parts follow all those of the real ones.
template <int Rank, class Value>
struct fixed_point_target {
  using value_type = Value;
  static constexpr int rank = Rank;

  view<std::int64_t, Rank> sums;
  fault_site site;
  /// Net overflows of each sum. Whether one happens on the way depends on the order; this does not.
  int* wraps;
  resolution_flags* flags;
  double scale;
  double resolved_units;
  wrapping_bins bins{};
  // Set by a GPU's kernel.
  held_addends* held = nullptr;
  held_addends* between_items = nullptr;  ///< If it has bins.

  SPANWISE_DETAIL_INLINE void add(const point<Rank>& at, Value addend) const {
    const index_t element = &sums[at] - sums.data();
    if constexpr (complex_like<Value>) {
      add_part(element, element, addend.real());
      add_part(element, element + sums.size(), addend.imag());
    } else {
      add_part(element, element, addend);
    }
  }

  SPANWISE_DETAIL_INLINE void start_item(held_addends& own) {
    if (bins.count != 0) own = *between_items;
    held = &own;
  }
  SPANWISE_DETAIL_INLINE void finish_item() const {
    if (bins.count != 0) {
      *between_items = *held;
    } else {
      let_go(*held);
    }
  }
  SPANWISE_DETAIL_INLINE void let_go(held_addends rest) const {
    if (bins.count != 0) pool_with_neighbours(sums.data() + rest.last.place, rest.last.units);
    send(rest.last);
    send(rest.seen);
  }

  index_t possible_bins() const { return sums.size() * (complex_like<Value> ? 2 : 1); }
  SPANWISE_DETAIL_INLINE void pass_on(int first, int step) const {
    for (int part = first; part < bins.count; part += step)
      if (const std::int64_t units = bins.total(part); units != 0)
        add_units(on_this_device{}(sums.data()), {part, units});
  }

  SPANWISE_DETAIL_INLINE void report(index_t element, index_t culprit) const {
    site.sink.report({fault_kind::fixed_point_overflow, 0, element, 0}, site.argument, culprit);
  }

 private:
  SPANWISE_DETAIL_INLINE void add_part(index_t element, index_t part, double addend) const {
    const double units = addend * scale, rounded = __builtin_rint(units);
    if (!(__builtin_fabs(rounded) < 0x1p63)) return report(element, site.item);
    const bool is_resolved = __builtin_fabs(rounded) >= resolved_units;
    const bool is_rounded = (rounded != units) | ((units == 0) & (addend != 0));
    placed_addend next{part, static_cast<std::int64_t>(rounded)};
    if constexpr (gpu_pass) {
      held->seen.some_is_resolved |= is_resolved;
      held->seen.some_is_rounded |= is_rounded;
      exchange_with_held(next);
    } else {
      send(resolution_flags{is_resolved, is_rounded});
    }
    send(next);
  }

  /// Leaves in `next` what should be sent now.
  SPANWISE_DETAIL_INLINE void exchange_with_held(placed_addend& next) const {
    if (bins.count != 0) {
      // With few places, a thread's items often have the same one.
      std::int64_t both = 0;
      if (next.place == held->last.place &&
          !__builtin_add_overflow(next.units, held->last.units, &both)) {
        held->last.units = both;
        next.units = 0;
        return;
      }
      std::swap(next, held->last);
    }
    pool_with_neighbours(sums.data() + next.place, next.units);
    if (bins.count != 0) return;
    if (++held->count % 2 == 0) trade_with_neighbour(sums.data(), held->last, next);
    std::swap(next, held->last);
  }

  SPANWISE_DETAIL_INLINE void send(const resolution_flags& seen) const {
    if (seen.some_is_resolved != 0) {
      set_once(on_this_device{}(flags)->some_is_resolved);
    } else if (seen.some_is_rounded != 0) {
      set_once(on_this_device{}(flags)->some_is_rounded);
    }
  }

  SPANWISE_DETAIL_INLINE void send(const placed_addend& addend) const {
    if (addend.units == 0) return;
    if (bins.count == 0) return add_units(sums.data(), addend);
    if (const int lost = bins.add(addend.place, addend.units); lost != 0)
      atomic_add(wraps[addend.place], lost);
  }

  SPANWISE_DETAIL_INLINE void add_units(std::int64_t* all, const placed_addend& addend) const {
    const auto [part, units] = addend;
    if (std::int64_t after = 0; __builtin_add_overflow(atomic_add(all[part], units), units, &after))
      atomic_add(wraps[part], units < 0 ? -1 : 1);
  }
};

}  // namespace spanwise::detail
