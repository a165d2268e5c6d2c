// Runs a body once for each team of threads.
#pragma once

#include <spanwise/detail/launch/team_kernel.hpp>
#include <spanwise/launch.hpp>

namespace spanwise {
namespace detail {

template <class Shape, class Items, class... Argument, class Body>
void launch_teams_of(const queue& where, const label& name,
                     const argument_list<Items, Argument...>& list, const Body& body) {
  constexpr bool fitting = (Argument::fits_a_team && ...);
  static_assert(fitting,
                "spanwise: a team kernel cannot take reduce, workspace, a scatter plan, or a "
                "coloured or run split; use team.sum, scratch, or another split");
  if constexpr (fitting && is_valid_launch<Items, Argument...>()) {
    const launch_grid teams = agreed_grid(name, list.items, list.arguments);
    using work = item_work<leading_split<Items, Argument...>, Body,
                           typename prepared_call<Argument...>::bound_pack>;
    using kernel = team_kernel<Shape, std::remove_const_t<decltype(teams)>, work>;
    if constexpr (kernel::is_valid()) {
      prepared_call<Argument...> prepared(where, name, list.arguments, teams.count);
      kernel::start(prepared.call(), teams, work{body, prepared.bound()});
      prepared.finish();
    }
  }
}

}  // namespace detail

/// Like `launch`, with a team of threads for each item. Calls `body(team, at, handles...)`, which
/// does its work in `team.phase`. Also throws if the scratch exceeds the device's
/// `max_scratch_bytes`; each scratch starts at a multiple of 16 bytes.
template <int... Extent, class Items, class... Argument, class Body>
void launch_teams(const queue& where, detail::team_shape<Extent...> shape,
                  const detail::argument_list<Items, Argument...>& arguments, const Body& body,
                  std::source_location caller = std::source_location::current()) {
  detail::launch_teams_of<decltype(shape)>(where, detail::label(caller), arguments, body);
}

/// The same, with a name for messages in place of the file and line.
template <int... Extent, class Items, class... Argument, class Body>
void launch_teams(const queue& where, std::string_view name, detail::team_shape<Extent...> shape,
                  const detail::argument_list<Items, Argument...>& arguments, const Body& body) {
  detail::launch_teams_of<decltype(shape)>(where, detail::label(name), arguments, body);
}

}  // namespace spanwise
