// The argument that `append` makes.
#pragma once

#include <spanwise/access.hpp>
#include <spanwise/detail/collectives/counts_to_offsets.hpp>
#include <spanwise/detail/launch/arguments.hpp>
#include <spanwise/detail/launch/item_kernel.hpp>
#include <spanwise/handles.hpp>

namespace spanwise::detail {

/// Each item fills slots of its own. A scan of their counts then says where those go.
template <class T>
struct bound_appender : bound_defaults {
  static constexpr std::uint64_t element_sizes = sizeof(T);

  index_t* counts;  ///< One for each item, and room for the total.
  T* slots;
  index_t item_stride, slot_stride, most;
  fault_sink sink;
  int argument;

  index_t* pointer() const { return counts; }

  SPANWISE_DETAIL_INLINE appender<T> get(index_t* all, const auto& who) const {
    all[who.number] = 0;
    return internals::make<appender<T>>(on_this_device{}(slots) + who.number * item_stride,
                                        slot_stride, most, all + who.number);
  }

  SPANWISE_DETAIL_INLINE void after_body(index_t* all, const auto& who, const auto&) const {
    if (all[who.number] <= most) return;
    sink.report({fault_kind::too_many_appended, 0, all[who.number], most}, argument, who.number);
    all[who.number] = most;
  }
};

/// Runs after the scan, for each item and once more for the total.
template <class T, class Count>
struct append_finish {
  bound_appender<T> from;
  index_t items;
  view<T, 1, layout_stride> out;
  index_t* count;
  view<Count, 1, layout_stride> offsets;  ///< May be empty.

  void operator()(index_t item) const {
    const index_t first = from.counts[item], total = from.counts[items];
    const bool fits = total <= out.size();
    if (!offsets.empty()) offsets(item) = first;
    if (item == items) {
      *count = total;
      if (!fits)
        from.sink.report({fault_kind::no_room_to_append, 0, total, out.size()}, from.argument,
                         no_item);
    } else if (fits) {
      const index_t length = from.counts[item + 1] - first;
      for (index_t slot = 0; slot < length; ++slot)
        out(first + slot) = from.slots[item * from.item_stride + slot * from.slot_stride];
    }
  }
};

/// With `Count` as a parameter, a source that appends nothing compiles none of its parts.
template <class T, class Count = index_t>
struct append_argument : argument_defaults {
  static constexpr int footprints = 3;
  static constexpr bool fits_a_team = false;
  static constexpr bool counts_items = true;

  part_of<T, 1, layout_stride> out;
  index_t most;
  part_of<Count> count{};
  part_of<Count, 1, layout_stride> offsets{};
  bool has_offsets = false;

  void describe(footprint* own) const {
    own[0] = footprint_of(out, use::partial_overwrite);
    own[1] = footprint_of(count, use::overwrite);
    own[2] = footprint_of(offsets, use::overwrite);
  }

  bound_appender<T> bind(const binding& to) const {
    if (has_offsets && offsets.size() != to.items + 1)
      refuse(errc::invalid_argument, to.call.name().text(), ": append has ", offsets.size(),
             " offsets, but ", to.items, " items need ", to.items + 1);
    T* const slots = temporary_for<T>(to.call, checked_product(to.call.name(), to.items, most));
    // A GPU's neighbouring threads should touch neighbouring memory, and a CPU's should not.
    const point<2> strides = to.call.on_host() ? point{most, 1} : point{1, to.items};
    return {{},
            temporary_for<index_t>(to.call, to.items + 1),
            slots,
            strides[0],
            strides[1],
            most,
            to.call.watch_for_faults(),
            to.argument};
  }

  void complete(const binding& to, const bound_appender<T>& bound) const {
    start_counts_to_offsets(to.call, bound.counts, to.items);
    start_step(
        to.call, items(to.items + 1),
        append_finish<T, Count>{bound, to.items, to.own_view<view<T, 1, layout_stride>>(),
                                static_cast<index_t*>(to.footprints[1].data),
                                to.watched(view_of<Count, 1, layout_stride>(to.footprints[2]))});
  }
};

}  // namespace spanwise::detail
