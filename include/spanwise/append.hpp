// An output whose length the items decide: new particles, neighbours, tally events.
#pragma once

#include <spanwise/detail/collectives/counts_to_offsets.hpp>
#include <spanwise/detail/collectives/single_value.hpp>
#include <spanwise/launch.hpp>

namespace spanwise {

/// What a body gets for an `append`. Its copies add to the same values.
template <class T>
class appender {
 public:
  using value_type = T;

  /// Adds a value after the item's earlier ones. One beyond `most` makes the next wait throw.
  SPANWISE_DETAIL_INLINE void push(const T& value) const {
    if (*pushed_ < most_) slots_[*pushed_ * stride_] = value;
    ++*pushed_;
  }

 private:
  friend struct detail::internals;

  appender(T* slots, index_t stride, index_t most, index_t* pushed)
      : slots_(slots), stride_(stride), most_(most), pushed_(pushed) {}

  T* slots_;
  index_t stride_, most_;
  index_t* pushed_;
};

namespace detail {

/// Each item fills slots of its own. A scan of their counts then says where those go.
template <class T>
struct bound_appender : bound_defaults {
  static constexpr bool repeatable = false;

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
template <class T>
struct append_finish {
  bound_appender<T> from;
  index_t items;
  view<T, 1, layout_stride> out;
  index_t* count;
  view<index_t, 1, layout_stride> offsets;  ///< May be empty.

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

template <class T>
struct append_argument : argument_defaults {
  static constexpr int footprints = 3;
  static constexpr bool fits_a_team = false;
  static constexpr bool counts_items = true;

  part_of<T, 1, layout_stride> out;
  index_t most;
  part_of<index_t> count{};
  part_of<index_t, 1, layout_stride> offsets{};
  bool has_offsets = false;

  void describe(footprint* own) const {
    own[0] = footprint_of(out, use::update);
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
    start_step(to.call, items(to.items + 1),
               append_finish<T>{bound, to.items, to.own_view<view<T, 1, layout_stride>>(),
                                static_cast<index_t*>(to.footprints[1].data),
                                to.watched(view_of<index_t, 1, layout_stride>(to.footprints[2]))});
  }
};

}  // namespace detail

/// The body gets an `appender`, and may `push` up to `most` values. They fill the front of `out` in
/// the order of a serial loop over the items, and the rest of it keeps its values. The `index_t`
/// `count` receives their number: a host variable, for which `launch` waits, or an array of one.
///
/// If they do not fit, `out` stays as it was, and the next wait throws with the room that is
/// needed. An item that pushes more than `most` makes it throw too. The launch borrows `most`
/// values of device memory for each item.
template <class Memory, class Count>
auto append(Memory&& out, index_t most, Count&& count) {
  using part = decltype(as_part(out));
  static_assert(part::rank == 1, "spanwise: append needs one axis; use flat() or slice()");
  static_assert(!std::is_const_v<typename part::element_type>,
                "spanwise: const or read-only memory cannot be written; use read");
  constexpr bool is_count = std::is_same_v<detail::single_value_type<Count>, index_t>;
  static_assert(is_count, "spanwise: append's count is a writable sw::index_t");
  if (most < 0)
    detail::refuse(errc::invalid_argument, "append: the most for each item is ", most,
                   "; it cannot be negative");
  detail::append_argument<typename part::value_type> argument{{}, as_part(out), most};
  if constexpr (is_count)
    argument.count = detail::single_value("append", std::forward<Count>(count));
  return argument;
}

/// The same, and item i's values lie from `offsets[i]` to `offsets[i + 1]`, as in a CSR matrix.
/// `launch` throws unless there is one more `index_t` offset than there are items.
template <class Memory, class Count, class Offsets>
auto append(Memory&& out, index_t most, Count&& count, Offsets&& offsets) {
  auto argument = spanwise::append(out, most, std::forward<Count>(count));
  argument.offsets = as_part(offsets);
  argument.has_offsets = true;
  return argument;
}

}  // namespace spanwise
