#include <cstdio>
#include <numeric>
#include <vector>

#include <spanwise/spanwise.hpp>

namespace sw = spanwise;

int main() {
  const sw::queue q;
  std::vector<double> signal(1000), smooth(1000), sums(4);
  std::iota(signal.begin(), signal.end(), 0);

  sw::launch_teams(
      q, sw::threads<64>,
      sw::args(sw::overwrite(sw::chunks(smooth, 256)), sw::overwrite(sw::elements(sums)),
               sw::read(signal), sw::scratch<double, 256 + 2>(), sw::per_thread<double>()),
      [](auto& team, sw::index_t chunk, auto out, auto sum, auto in, auto tile, auto partial) {
        team.stage(tile, in, 256 * chunk - 1);
        team.phase(sw::args(sw::overwrite(sw::elements(out)), sw::read(tile), sw::update(partial)),
                   [](sw::index_t i, double& mean, auto near, double& own) {
                     mean = (near(i) + 2 * near(i + 1) + near(i + 2)) / 4;
                     own += mean;
                   });
        const double total = team.sum(partial);
        team.phase(sw::args(sw::overwrite(sw::elements(sum))),
                   [total](sw::index_t, double& result) { result = total; });
      });
  std::printf("the sums are %.0f %.0f %.0f %.0f\n", sums[0], sums[1], sums[2], sums[3]);
}
