// Scatter-add to targets that are known in advance. Items store their addends side by side, and a
// second kernel gathers each target's in the plan's order.
#pragma once

#include <spanwise/add_into.hpp>
#include <spanwise/lists.hpp>

namespace spanwise {
namespace detail {

/// Either a table, or offsets from each item's base.
struct scatter_routes {
  index_t items;
  index_t targets;
  /// Table: where each target's run of `sources` starts. Offsets from a list: the item whose base
  /// is each index, or -1. Offsets from the item's number: empty.
  part_of<const index_t> by_target;
  /// Table only: `slot * items + item`, ascending by item and then slot within a run.
  part_of<const index_t> sources;
  bool is_table;
};

struct slot_offset {
  index_t offset;
  index_t slot;
};

SPANWISE_API scatter_routes routes_from_table(const queue& where,
                                              const part_of<const index_t, 2, layout_stride>& table,
                                              index_t slots, index_t targets);
/// Sorts `offsets` into the order of gathering. `bases` is null if item i's base is i.
SPANWISE_API scatter_routes routes_from_offsets(const queue& where, const index_list* bases,
                                                index_t items, std::span<slot_offset> offsets,
                                                index_t targets);

}  // namespace detail

/// Which element of a target each item's `Slots` addends go to. Build it once and reuse it.
/// Every constructor throws, naming the item and slot, if one leads outside `targets` elements.
template <int Slots>
class scatter_plan {
  static_assert(Slots >= 1 && Slots <= 128, "spanwise: a scatter plan has 1 to 128 slots");

 public:
  /// Slot s of item i goes to `table(i, s)`, an `index_t`. A target gets its addends in the order
  /// of a serial loop over items and then slots.
  template <class Table>
  scatter_plan(const queue& where, const Table& table, index_t targets)
      : contents_(detail::routes_from_table(where, as_part(table), Slots, targets)) {}

  /// Slot s of item i goes to `i + offsets[s]`, in the same order. No index is stored.
  scatter_plan(const queue& where, index_t items, const index_t (&offsets)[Slots], index_t targets)
      : offsets_(numbered(offsets)),
        contents_(detail::routes_from_offsets(where, nullptr, items, offsets_, targets)) {}

  /// Slot s of item i goes to `bases[i] + offsets[s]`. A target gets its addends by ascending base
  /// and then slot, which for an ascending list is the serial order.
  scatter_plan(const queue& where, const index_list& bases, const index_t (&offsets)[Slots],
               index_t targets)
      : offsets_(numbered(offsets)),
        contents_(detail::routes_from_offsets(where, &bases, bases.size(), offsets_, targets)) {}

  /// A launch must have this many items, and its target this many elements.
  index_t items() const { return contents_.items; }
  index_t targets() const { return contents_.targets; }

 private:
  template <class Memory, int Count>
  friend auto add_into(Memory&&, const scatter_plan<Count>&);

  static std::array<detail::slot_offset, Slots> numbered(const index_t (&offsets)[Slots]) {
    std::array<detail::slot_offset, Slots> result;
    for (int slot = 0; slot < Slots; ++slot) result[slot] = {offsets[slot], slot};
    return result;
  }

  std::array<detail::slot_offset, Slots> offsets_{};
  detail::scatter_routes contents_;
};

/// What a body gets for an `add_into` with a plan. Take it as `auto&`.
template <class T, int Slots>
class slot_adder {
 public:
  slot_adder(const slot_adder&) = delete;
  slot_adder& operator=(const slot_adder&) = delete;

  /// `slot` is from 0 to below `Slots`; only a checked build checks it.
  SPANWISE_DETAIL_INLINE void add(index_t slot, T addend) {
    if (detail::internals::require(checker_, slot >= 0 && slot < Slots,
                                   {detail::fault_kind::index_out_of_bounds, 0, slot, Slots}))
      contents_[slot] += addend;
  }

 private:
  friend struct detail::internals;

  explicit slot_adder(const view<T, 2>& checker) : checker_(checker) {
    for (T& addend : contents_) addend = -T{};  // Adding -0 changes no bit of anything.
  }

  view<T, 2> checker_;
  T contents_[Slots];
};

namespace detail {

template <class T, int Slots>
struct bound_slots : bound_defaults {
  static constexpr bool repeatable = false;

  view<T, 2> addends;  ///< By slot, then item.

  T* pointer() const { return addends.data(); }
  SPANWISE_DETAIL_INLINE slot_adder<T, Slots> get(T* data, const auto& who) const {
    return internals::make<slot_adder<T, Slots>>(rebased(addends, data, who));
  }
  SPANWISE_DETAIL_INLINE void after_body(T* data, const auto& who, const auto& given) const {
    for (int slot = 0; slot < Slots; ++slot)
      data[slot * addends.stride(0) + who.number] = internals::contents(given)[slot];
  }
};

template <class View, int Slots>
struct gather_step {
  using T = typename View::value_type;

  View target;
  const T* addends;
  const index_t* by_target;
  const index_t* sources;
  std::array<slot_offset, Slots> offsets;
  index_t items;
  index_t bases;  ///< How many indices could be a base.
  bool is_table;

  SPANWISE_DETAIL_INLINE void operator()(index_t index) const {
    const T* const stored = on_this_device{}(addends);
    const index_t* const lookup = on_this_device{}(by_target);
    T total = target(index);
    if (is_table) {
      for (index_t i = lookup[index]; i < lookup[index + 1]; ++i) total += stored[sources[i]];
    } else {
      // Selecting rather than branching lets all the loads be in flight at once.
      index_t from[Slots];
      for (int i = 0; i < Slots; ++i) {
        const index_t base = index - offsets[i].offset;
        from[i] = base < 0 || base >= bases ? -1 : by_target != nullptr ? lookup[base] : base;
      }
      T found[Slots];
      for (int i = 0; i < Slots; ++i)
        found[i] = from[i] < 0 ? -T{} : stored[offsets[i].slot * items + from[i]];
      for (int i = 0; i < Slots; ++i) total += found[i];
    }
    target(index) = total;
  }
};

template <class Part, int Slots>
struct planned_argument : summed_argument<Part> {
  using view_type = typename summed_argument<Part>::view_type;
  using T = typename Part::value_type;
  static constexpr int footprints = 3;
  static constexpr bool fits_a_team = false;

  scatter_routes routes;
  std::array<slot_offset, Slots> offsets;

  void describe(footprint* own) const {
    summed_argument<Part>::describe(own);
    own[1] = footprint_of(routes.by_target, use::read);
    own[2] = footprint_of(routes.sources, use::read);
  }

  static constexpr bool counts_items = true;

  bound_slots<T, Slots> bind(const binding& to) const {
    if (to.items != routes.items)
      refuse(errc::invalid_argument, to.call.name().text(), ": there are ", to.items,
             " items but the plan of argument ", to.argument, " has ", routes.items);
    T* const addends = temporary_for<T>(to.call, to.items * Slots);
    return {{}, to.watched(view<T, 2>(addends, Slots, to.items))};
  }

  void complete(const binding& to, const bound_slots<T, Slots>& bound) const {
    start_step(
        to.call, items(routes.targets),
        gather_step<view_type, Slots>{
            to.own_view<view_type>(), bound.addends.data(),
            static_cast<const index_t*>(to.footprints[1].data),
            static_cast<const index_t*>(to.footprints[2].data), offsets, routes.items,
            routes.by_target.empty() ? routes.items : routes.by_target.size(), routes.is_table});
  }
};

}  // namespace detail

/// The body gets a `slot_adder`. The result has the bits of adding in the plan's order, where what
/// an item adds to one slot counts as one addend. The launch borrows memory for every addend.
template <class Memory, int Slots>
auto add_into(Memory&& memory, const scatter_plan<Slots>& plan) {
  auto target = as_part(memory);
  static_assert(decltype(target)::rank == 1, "spanwise: a plan's target has one axis; use flat()");
  if (target.size() != plan.targets())
    detail::refuse(errc::invalid_argument, "add_into: the target has ", target.size(),
                   " elements but the plan has ", plan.targets());
  return detail::planned_argument<decltype(target), Slots>{
      {{}, target}, plan.contents_, plan.offsets_};
}

}  // namespace spanwise
