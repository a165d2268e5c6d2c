// A team kernel: transposes through scratch, so that reads and writes both run along rows.
#include <cstdio>

#include <spanwise/launch_teams.hpp>
#include <spanwise/reduce.hpp>

namespace sw = spanwise;

void transpose(const sw::queue& q, const sw::array<float, 2>& in, sw::array<float, 2>& out) {
  sw::launch_teams(
      q, sw::threads<8, 32>,
      sw::args(sw::overwrite(sw::tiles(out, {32, 32})),
               sw::read(sw::tiles(in.whole().transposed(), {32, 32})),
               sw::scratch<float, 32, 33>()),
      [](auto& team, auto, auto to, auto from, auto padded) {
        const auto tile = padded.part({0, to.extent(0)}, {0, to.extent(1)});
        const auto copy = [](auto, float source, float& target) { target = source; };
        team.phase(sw::args(sw::read(sw::elements(from)), sw::overwrite(sw::elements(tile))), copy);
        team.phase(sw::args(sw::read(sw::elements(tile)), sw::overwrite(sw::elements(to))), copy);
      });
}

int main() {
  const sw::queue q;
  sw::array<float, 2> in(q, 70, 45), out(q, 45, 70);
  sw::launch(q, sw::args(sw::overwrite(sw::elements(in))),
             [](auto at, float& value) { value = static_cast<float>(100 * at[0] + at[1]); });

  transpose(q, in, out);

  int wrong = 0;
  sw::launch(q, sw::args(sw::read(sw::elements(out)), sw::read(in), sw::reduce(sw::sum, wrong)),
             [](auto at, float value, auto original, auto count) {
               if (value != original(at[1], at[0])) count += 1;
             });
  std::printf("%d wrong on %s\n", wrong, q.device().name.c_str());
  return wrong == 0 ? 0 : 1;
}
