// Two kernels, whose machine code check_code_objects.sh reads. Their team sizes tell them apart.
#include <spanwise/float16.hpp>
#include <spanwise/launch_teams.hpp>

namespace sw = spanwise;

void round_twice(const sw::queue& q, sw::array<double>& wide, sw::array<sw::f16>& narrow,
                 float scale) {
  sw::launch_teams(
      q, sw::threads<32>,
      sw::args(sw::update(sw::chunks(wide, 32)), sw::overwrite(sw::chunks(narrow, 32))),
      [scale](auto& team, auto, auto wide_chunk, auto narrow_chunk) {
        team.phase(sw::args(sw::update(sw::elements(wide_chunk)),
                            sw::overwrite(sw::elements(narrow_chunk))),
                   [scale](auto, double& x, sw::f16& half) {
                     x = x * x + 1;
                     half = sw::f16(static_cast<float>(x) * scale);
                   });
      });
}

void sum_and_scan(const sw::queue& q, sw::array<double>& values) {
  sw::launch_teams(q, sw::threads<1024>,
                   sw::args(sw::update(sw::chunks(values, 1024)), sw::per_thread<double>()),
                   [](auto& team, auto, auto chunk, auto own) {
                     team.phase(sw::args(sw::overwrite(own), sw::read(sw::elements(chunk))),
                                [](auto, double& to, double from) { to = from; });
                     const double total = team.sum(own);
                     team.exclusive_scan(own);
                     team.phase(sw::args(sw::overwrite(sw::elements(chunk)), sw::read(own)),
                                [total](auto, double& to, double before) { to = total - before; });
                   });
}
