// Runs a body once for each work item.
#pragma once

#include <spanwise/detail/launch/item_kernel.hpp>
#include <spanwise/detail/launch/item_work.hpp>
#include <spanwise/detail/launch/prepared_call.hpp>

namespace spanwise {
namespace detail {

/// Defined with `reduce`, the only source of such arguments.
template <class Grid, class Work>
struct reduction_kernel;

template <class Bound>
concept is_reduction = requires { typename Bound::reducer_type; };

/// Likewise with `add_into`.
template <class Grid, class Work>
struct binning_kernel;

template <class Bound>
concept can_have_bins = requires(const Bound& bound) { bound.target.bins; };

template <class Grid, int Leader, class Body, class Indices, class... Bound>
void start_items(queue_call& call, const Grid& items,
                 const item_work<Leader, Body, indexed_pack<Indices, Bound...>>& work) {
  using work_type = std::remove_cvref_t<decltype(work)>;
  if constexpr ((is_reduction<Bound> || ...)) {
    reduction_kernel<Grid, work_type>::start(call, items, work);
  } else if constexpr ((can_have_bins<Bound> || ...)) {
    binning_kernel<Grid, work_type>::start(call, items, work);
  } else {
    item_kernel<Grid, work_type>::start(call, items, work);
  }
}

template <class Items, class... Argument>
consteval bool is_valid_launch() {
  constexpr bool has_grid = !std::is_same_v<Items, nothing> || first_split<Argument...> >= 0;
  constexpr bool refused = argument_list<Items, Argument...>::refused;
  static_assert(refused || has_grid,
                "spanwise: nothing says how many items there are; split an argument, or put "
                "items(n) first in args(...)");
  return !refused && has_grid;
}

template <class Items, class... Argument, class Body>
void launch_items(const queue& where, const label& name,
                  const argument_list<Items, Argument...>& list, const Body& body) {
  constexpr bool fitting = (!Argument::needs_a_team && ...);
  static_assert(fitting, "spanwise: scratch and per_thread need a team; use launch_teams");
  if constexpr (fitting && is_valid_launch<Items, Argument...>()) {
    const launch_grid items = agreed_grid(name, list.items, list.arguments);
    using grid_type = std::remove_const_t<decltype(items)>;
    using bound_pack = typename prepared_call<Argument...>::bound_pack;
    using work = item_work<leading_split<Items, Argument...>, Body, bound_pack>;
    if constexpr (work::template is_valid<item<grid_type::rank>>()) {
      prepared_call<Argument...> prepared(where, name, list.arguments, items.count);
      start_items(prepared.call(), items, work{body, prepared.bound()});
      prepared.finish();
    }
  }
}

}  // namespace detail

/// Calls `body(at, parameters...)` for every item, in no particular order. `at` is the item's
/// position in the first split: an index, or a `point` for more than one axis.
///
/// Throws before anything runs if the splits disagree, an output overlaps another argument, or
/// memory belongs to another device. May return before the kernel has run, unless an argument is
/// host memory.
template <class Items, class... Argument, class Body>
void launch(const queue& where, const detail::argument_list<Items, Argument...>& arguments,
            const Body& body, std::source_location caller = std::source_location::current()) {
  detail::launch_items(where, detail::label(caller), arguments, body);
}

/// The same, with a name for messages in place of the file and line.
template <class Items, class... Argument, class Body>
void launch(const queue& where, std::string_view name,
            const detail::argument_list<Items, Argument...>& arguments, const Body& body) {
  detail::launch_items(where, detail::label(name), arguments, body);
}

}  // namespace spanwise
