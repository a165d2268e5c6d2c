// A launch runs a body once for each work item.
#pragma once

#include <spanwise/detail/launch/start_launch.hpp>

namespace spanwise {
/// Calls `body(at, parameters...)` for every item, in no particular order. `at` is the item's
/// position in the first split: an index, or a `point` if there are several axes. The call may
/// return before the kernel has run, unless an argument is host memory.
///
/// Throws before anything runs if the splits disagree, an output overlaps another argument, memory
/// belongs to another device, or the type of the body's position cannot count the items. On a CPU
/// it also throws what a body throws.
template <class Items, class... Argument, class Body>
void launch(const queue& where, const detail::argument_list<Items, Argument...>& arguments,
            const Body& body, std::source_location caller = std::source_location::current()) {
  detail::launch_items(where, detail::label(caller), arguments, body);
}

/// Launches under a name, which replaces the file and line in messages and traces.
template <class Items, class... Argument, class Body>
void launch(const queue& where, std::string_view name,
            const detail::argument_list<Items, Argument...>& arguments, const Body& body) {
  detail::launch_items(where, detail::label(name), arguments, body);
}

/// Returns `arguments` with the number of threads in each of an NVIDIA GPU's teams (thread blocks),
/// in place of the one that spanwise would choose. Throws unless it is 32, 64, 128 or 256.
///
/// It changes no result. It has no effect on other devices, or on a launch whose teams work
/// together: one with a `reduce`, a scan, a `sweep` or an `add_into` on integers.
template <class Items, class... Argument>
auto in_teams_of(int threads, detail::argument_list<Items, Argument...> arguments) {
  if (threads != 32 && threads != 64 && threads != 128 && threads != 256)
    detail::refuse(errc::invalid_argument, "in_teams_of: ", threads,
                   " threads were asked for; there must be 32, 64, 128 or 256");
  arguments.team_size = threads;
  return arguments;
}

}  // namespace spanwise
