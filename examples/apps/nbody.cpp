// A cluster of stars under their own gravity, all pairs, by leapfrog.
// The forces must have the bits of a plain loop, and the energy must be kept.
// Usage: spanwise-nbody [PARTICLES [STEPS]]
#include <chrono>
#include <cmath>
#include <random>

#include <spanwise/launch_teams.hpp>
#include <spanwise/reduce.hpp>

#include "examples/apps/command_line.hpp"

namespace sw = spanwise;

namespace {

struct vector3 {
  double x, y, z;

  friend vector3 operator+(vector3 a, vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend vector3 operator-(vector3 a, vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend vector3 operator*(double s, vector3 a) { return {s * a.x, s * a.y, s * a.z}; }
  friend bool operator==(const vector3&, const vector3&) = default;
  double squared() const { return x * x + y * y + z * z; }
};

struct particle {
  vector3 position, velocity;
  double mass;
};

constexpr double softening = 0.1, time_step = 0.005;
constexpr int team_size = 128;

/// What a particle feels. Softening makes its pull on itself zero, and that potential a constant.
struct gravity {
  vector3 acceleration;
  double potential;

  void add(const particle& self, const particle& other) {
    const vector3 apart = other.position - self.position;
    const double closeness = 1 / std::sqrt(apart.squared() + softening * softening);
    acceleration = acceleration + other.mass * closeness * closeness * closeness * apart;
    potential -= other.mass * closeness;
  }
  friend bool operator==(const gravity&, const gravity&) = default;
};

/// Each team owns a run of particles, and passes all of them through its scratch, a tile at a time.
void find_gravity(const sw::queue& q, const sw::array<particle>& stars, sw::array<gravity>& felt) {
  sw::launch_teams(
      q, sw::threads<team_size>,
      sw::args(sw::overwrite(sw::chunks(felt, team_size)), sw::read(sw::chunks(stars, team_size)),
               sw::read(stars), sw::scratch<particle, team_size>(), sw::per_thread<gravity>()),
      [](auto& team, auto, auto results, auto own, auto everyone, auto scratch, auto sums) {
        for (sw::index_t first = 0; first < everyone.size(); first += team_size) {
          const sw::index_t left = everyone.size() - first;
          const auto tile = scratch.part({0, left < team_size ? left : team_size});
          team.stage(tile, everyone, first);
          team.phase(sw::args(sw::read(sw::elements(own)), sw::read(tile), sw::update(sums)),
                     [](auto, const particle& self, auto others, gravity& sum) {
                       for (sw::index_t j = 0; j < others.size(); ++j) sum.add(self, others(j));
                     });
        }
        team.phase(sw::args(sw::overwrite(sw::elements(results)), sw::read(sums)),
                   [](auto, gravity& result, const gravity& sum) { result = sum; });
      });
}

void kick_and_drift(const sw::queue& q, sw::array<particle>& stars, const sw::array<gravity>& felt,
                    double kick_time, double drift_time) {
  sw::launch(q, sw::args(sw::update(sw::elements(stars)), sw::read(sw::elements(felt))),
             [kick_time, drift_time](auto, particle& star, const gravity& pull) {
               star.velocity = star.velocity + kick_time * pull.acceleration;
               star.position = star.position + drift_time * star.velocity;
             });
}

double energy_of(const sw::queue& q, const sw::array<particle>& stars,
                 const sw::array<gravity>& felt) {
  double energy = 0;
  sw::launch(q,
             sw::args(sw::read(sw::elements(stars)), sw::read(sw::elements(felt)),
                      sw::reduce(sw::sum, energy)),
             [](auto, const particle& star, const gravity& pull, auto total) {
               total += star.mass * (star.velocity.squared() + pull.potential) / 2;
             });
  return energy;
}

std::vector<particle> random_cluster(sw::index_t count) {
  std::mt19937_64 random(1);
  const auto next = [&] { return static_cast<double>(random() >> 11) * 0x1p-52 - 1; };
  std::vector<particle> stars(static_cast<std::size_t>(count));
  for (particle& star : stars)
    star = {{next(), next(), next()},
            0.3 * vector3{next(), next(), next()},
            (1 + next() / 2) / static_cast<double>(count)};
  return stars;
}

/// Looks at some hundreds of particles, the last among them.
int count_wrong_forces(sw::view<const particle> stars, sw::view<const gravity> felt) {
  int wrong = 0;
  for (sw::index_t i = stars.size() - 1; i >= 0; i -= 1 + stars.size() / 500) {
    gravity expected{};
    for (sw::index_t j = 0; j < stars.size(); ++j) expected.add(stars(i), stars(j));
    wrong += felt(i) == expected ? 0 : 1;
  }
  return wrong;
}

int run(const std::vector<std::string>& words) {
  const sw::index_t count = words.empty() ? 2000 : whole_number("PARTICLES", words[0], 1, 1 << 24);
  const sw::index_t steps = words.size() < 2 ? 100 : whole_number("STEPS", words[1], 1, 1 << 30);

  const sw::queue q;
  auto stars = sw::to_array(q, random_cluster(count));
  sw::array<gravity> felt(q, count);
  find_gravity(q, stars, felt);
  const double first_energy = energy_of(q, stars, felt);

  const auto start = std::chrono::steady_clock::now();
  for (sw::index_t step = 0; step < steps; ++step) {
    kick_and_drift(q, stars, felt, time_step / 2, time_step);
    find_gravity(q, stars, felt);
    kick_and_drift(q, stars, felt, time_step / 2, 0);
  }
  const double energy = energy_of(q, stars, felt);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;

  const int wrong = count_wrong_forces(stars.read_on_host(), felt.read_on_host());
  const double drift = std::abs(energy / first_energy - 1);
  std::printf("%.3g interactions a second on %s\n",
              std::pow(count, 2) * static_cast<double>(steps) / took.count(),
              q.device().name.c_str());
  std::printf("energy %.17g, drift %.1e, %d forces wrong\n", energy, drift, wrong);
  return wrong == 0 && drift < 1e-3 ? 0 : 1;
}

}  // namespace

int main(int count, char** words) {
  return run_with_arguments(run, count, words, 2, "spanwise-nbody [PARTICLES [STEPS]]");
}
