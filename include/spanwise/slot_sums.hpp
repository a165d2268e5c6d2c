// Slot sums keep a planned scatter's addends, so that the kernel that needs the sums gathers them.
#pragma once

#include <spanwise/detail/collectives/slot_sum_arguments.hpp>
#include <spanwise/scatter_plan.hpp>

namespace spanwise {

/// This holds an addend for each slot of each item of a plan. They start as zeros.
///
/// - `overwrite(sums)` is a split with the plan's items. Each gets a `slot_adder`, and replaces all
///   of its own addends.
/// - `read(sums)` is a split with an item for each target. It gets that one's sum as a value,
///   with the bits that `add_into` would leave in a target of zeros.
template <class T, int Slots>
class slot_sums : public detail::slot_storage<T> {
 public:
  /// Makes room for the addends on the device of `home`. The result can be moved, but not copied.
  slot_sums(const queue& home, const scatter_plan<Slots>& plan)
      : detail::slot_storage<T>(home, detail::plan_contents::as_table(home, plan),
                                plan.items() * Slots) {}
};

template <class T, int Slots>
struct detail::special_access<slot_sums<T, Slots>> : slot_sum_access<T, Slots> {};

}  // namespace spanwise
