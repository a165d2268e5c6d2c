// The argument that `add_into` makes from a plan. Items store their addends side by side, and a
// second kernel gathers each target's in the plan's order.
#pragma once

#include <spanwise/detail/collectives/gathering_argument.hpp>

namespace spanwise::detail {

template <class T, int Slots>
struct bound_slots : bound_defaults {
  view<T, 2> addends;  ///< By slot, then item.
  fault_site site;

  T* pointer() const { return addends.data(); }
  SPANWISE_DETAIL_INLINE slot_adder<T, Slots> get(T* /*data*/, const auto& who) const {
    return internals::make<slot_adder<T, Slots>>(fault_site{site.sink, who.number, site.argument});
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
  offset_routes<Slots> routes;  ///< For a table, `item_at` says where each run of `sources` starts.
  const index_t* sources;
  index_t items;
  bool is_table;

  SPANWISE_DETAIL_INLINE void operator()(index_t index) const {
    const T* const stored = on_this_device{}(addends);
    const index_t* const lookup = on_this_device{}(routes.item_at);
    T total = target(index);
    if (is_table) {
      for (index_t i = lookup[index]; i < lookup[index + 1]; ++i) total += stored[sources[i]];
    } else {
      // Selecting rather than branching lets all the loads be in flight at once.
      index_t from[Slots];
      for (int i = 0; i < Slots; ++i) from[i] = routes.item_for(index, i);
      T found[Slots];
      for (int i = 0; i < Slots; ++i)
        found[i] = from[i] < 0 ? -zero_of<T>() : stored[routes.offsets[i].slot * items + from[i]];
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
  static constexpr bool has_gather_form = Slots <= 8;
  static constexpr std::size_t bytes_read = 0;

  bool can_gather() const { return !routes.is_table; }
  gathering_argument<planned_argument, Slots> gather_form() const { return {*this}; }

  offset_routes<Slots> routes_on_device(const binding& to) const {
    if (to.items != routes.items)
      refuse(errc::invalid_argument, to.call.name().text(), ": there are ", to.items,
             " items but the plan of argument ", to.argument, " has ", routes.items);
    return {offsets, static_cast<const index_t*>(to.footprints[1].data),
            routes.by_target.empty() ? routes.items : routes.by_target.size()};
  }

  bound_slots<T, Slots> bind(const binding& to) const {
    routes_on_device(to);
    T* const addends = temporary_for<T>(to.call, to.items * Slots);
    return {{}, view<T, 2>(addends, Slots, to.items), to.site()};
  }

  void complete(const binding& to, const bound_slots<T, Slots>& bound) const {
    start_step(to.call, items(routes.targets),
               gather_step<view_type, Slots>{to.own_view<view_type>(), bound.addends.data(),
                                             routes_on_device(to),
                                             static_cast<const index_t*>(to.footprints[2].data),
                                             routes.items, routes.is_table});
  }
};

}  // namespace spanwise::detail
