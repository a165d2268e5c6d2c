// Advances a chain of masses on springs: the user's own type, two kernels fused into one launch,
// and a time step that is recorded once.
#include <cmath>
#include <cstdio>
#include <numbers>
#include <vector>

#include <spanwise/fuse.hpp>
#include <spanwise/object_mirror.hpp>
#include <spanwise/recording.hpp>

namespace sw = spanwise;

struct chain {
  std::vector<double> position, velocity, force;
  double step;
};
SPANWISE_MEMBERS(chain, position, velocity, force, step);

void advance(const sw::queue& q, sw::object_mirror<chain>& state) {
  const auto parts = state.parts();
  const auto pull = sw::kernel(sw::args(sw::overwrite(sw::elements(parts.force)),
                                        sw::read(sw::only<&chain::position>(state))),
                               [](sw::index_t i, double& force, const auto& c) {
                                 const sw::index_t n = c.position.size();
                                 force = c.position((i + 1) % n) - 2 * c.position(i) +
                                         c.position((i + n - 1) % n);
                               });
  const auto add_rate = [step = parts.step](sw::index_t, double& x, double rate) {
    x += step * rate;
  };
  const auto kick = sw::kernel(
      sw::args(sw::update(sw::elements(parts.velocity)), sw::read(sw::elements(parts.force))),
      add_rate);
  sw::launch(q, "kick", sw::fuse(pull, kick));

  // Fusing this too would be refused: `pull` reads the positions of other items.
  sw::launch(
      q, "drift",
      sw::args(sw::update(sw::elements(parts.position)), sw::read(sw::elements(parts.velocity))),
      add_rate);
}

int main() {
  constexpr int n = 16, steps = 2000;
  constexpr double angle = 2 * std::numbers::pi / n;
  const double period = std::numbers::pi / std::sin(angle / 2);
  chain masses{std::vector<double>(n), std::vector<double>(n), std::vector<double>(n),
               period / 2 / steps};
  for (int i = 0; i < n; ++i) masses.position[i] = std::cos(angle * i);

  const sw::queue q;
  {
    sw::object_mirror state(q, masses);
    const sw::recording step(q, [&] { advance(q, state); });
    for (int i = 0; i < steps; ++i) step.replay();
  }

  // After half a period the standing wave is upside down.
  std::printf("position = %.5f after %ld launches\n", masses.position[0],
              long{q.counters().launches});
  return std::abs(masses.position[0] + 1) < 1e-5 ? 0 : 1;
}
