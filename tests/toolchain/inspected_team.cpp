// The only team sum of its program, and of one group: the case in which a single store feeds a
// load.
#include <spanwise/launch_teams.hpp>

namespace sw = spanwise;

void sum_rows(const sw::queue& q, sw::array<float>& sums, const sw::array<float>& values) {
  sw::launch_teams(q, sw::threads<32>,
                   sw::args(sw::overwrite(sw::elements(sums)), sw::read(sw::chunks(values, 32)),
                            sw::per_thread<float>()),
                   [](auto& team, auto, auto out, auto row, auto own) {
                     team.phase(sw::args(sw::read(sw::elements(row)), sw::overwrite(own)),
                                [](auto, float in, float& value) { value = in; });
                     team.phase(sw::args(sw::overwrite(sw::elements(out))),
                                [sum = team.sum(own)](auto, float& to) { to = sum; });
                   });
}
