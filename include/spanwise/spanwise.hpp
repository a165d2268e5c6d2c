// Everything for writing kernels. A source that includes this links to spanwise::spanwise.
#pragma once

#include <spanwise/launch.hpp>
#include <spanwise/launch_teams.hpp>
