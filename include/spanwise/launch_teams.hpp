// Runs a body once for each team of threads.
#pragma once

#include <spanwise/detail/launch/team_kernel.hpp>
#include <spanwise/launch.hpp>

namespace spanwise {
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
