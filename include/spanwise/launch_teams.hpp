// A team launch runs a body once for each team of threads. On a GPU, a team is a thread block.
#pragma once

#include <spanwise/detail/launch/team_kernel.hpp>
#include <spanwise/launch.hpp>

namespace spanwise {
/// Calls `body(team, at, handles...)` for every item, with a team of threads for each. The body
/// does its work through `team::phase`. The call throws as `launch` does, and also if the scratch
/// exceeds the device's `max_scratch_bytes`. Each scratch starts at a multiple of 16 bytes.
template <int... Extent, class Items, class... Argument, class Body>
void launch_teams(const queue& where, detail::team_shape<Extent...> shape,
                  const detail::argument_list<Items, Argument...>& arguments, const Body& body,
                  std::source_location caller = std::source_location::current()) {
  detail::launch_teams_of<decltype(shape)>(where, detail::label(caller), arguments, body);
}

/// Launches teams under a name, which replaces the file and line in messages and traces.
template <int... Extent, class Items, class... Argument, class Body>
void launch_teams(const queue& where, std::string_view name, detail::team_shape<Extent...> shape,
                  const detail::argument_list<Items, Argument...>& arguments, const Body& body) {
  detail::launch_teams_of<decltype(shape)>(where, detail::label(name), arguments, body);
}

}  // namespace spanwise
