// The spanwise side of docs/guide/porting.md.
#include <cstdio>
#include <vector>

#include <spanwise/spanwise.hpp>

namespace sw = spanwise;

namespace {

struct gas {
  double gamma = 1.5;

  void find_pressure(const sw::queue& q, const sw::array<double>& density,
                     const sw::array<double>& energy, sw::array<double>& pressure) const {
    sw::launch(q, "pressure",
               sw::args(sw::overwrite(sw::elements(pressure)), sw::read(sw::elements(density)),
                        sw::read(sw::elements(energy))),
               [g = gamma](auto, double& p, double rho, double e) { p = (g - 1) * rho * e; });
  }
};

bool loops(const sw::queue& q) {
  const auto density = sw::to_array(q, std::vector{2.0, 4.0});
  const auto energy = sw::to_array(q, std::vector{3.0, 5.0});
  sw::array<double> pressure(q, 2);
  gas{}.find_pressure(q, density, energy, pressure);
  return pressure.read_on_host()(0) == 3 && pressure.read_on_host()(1) == 10;
}

bool reductions(const sw::queue& q) {
  const std::vector mass{1.0, 2.0, 4.0}, limit{0.5, 0.25, 0.75};
  double total_mass = 0;
  sw::located<double> step;
  sw::launch(q,
             sw::args(sw::read(sw::elements(mass)), sw::read(sw::elements(limit)),
                      sw::reduce(sw::sum, total_mass), sw::reduce(sw::argmin, step)),
             [](auto, double m, double dt, auto total, auto least) {
               total += m;
               least.add(dt);
             });
  return total_mass == 7 && step.value == 0.25 && step.index == 1;
}

bool atomics(const sw::queue& q) {
  const std::vector cell{1, 0, 1};
  const std::vector charge{0.5, 2.0, 0.25};
  std::vector density{0.0, 0.0};
  sw::launch(q,
             sw::args(sw::read(sw::elements(cell)), sw::read(sw::elements(charge)),
                      sw::add_into(density, sw::fixed_point{40})),
             [](auto, int where, double amount, auto out) { out.add(where, amount); });
  return density == std::vector{2.0, 0.75};
}

bool teams(const sw::queue& q) {
  std::vector<double> storage(600, 1.0), sums(2);
  storage.back() = 5;
  const sw::view<const double, 2> matrix(storage.data(), 2, 300);
  sw::launch_teams(q, sw::threads<128>,
                   sw::args(sw::overwrite(sw::chunks(sums, 1)), sw::read(sw::slices<0>(matrix)),
                            sw::per_thread<double>()),
                   [](auto& team, auto, auto out, auto row, auto partial) {
                     team.phase(sw::args(sw::read(sw::elements(row)), sw::update(partial)),
                                [](auto, double x, double& own) { own += x; });
                     const double total = team.sum(partial);
                     team.phase(sw::args(sw::overwrite(sw::elements(out))),
                                [total](auto, double& sum) { sum = total; });
                   });
  return sums == std::vector{300.0, 304.0};
}

}  // namespace

int main() {
  const sw::queue q;
  const bool right = loops(q) && reductions(q) && atomics(q) && teams(q);
  std::printf("%s on %s\n", right ? "right" : "wrong", q.device().name.c_str());
  return right ? 0 : 1;
}
