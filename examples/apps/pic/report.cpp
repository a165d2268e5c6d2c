#include "examples/apps/pic/report.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include <spanwise/math.hpp>

namespace pic {
namespace {

using sw::index_t;

bool verdict(bool passed) {
  std::puts(passed ? "ok" : "FAILED");
  return passed;
}

double energy_at(const history& recorded, index_t step) {
  return recorded.kinetic.read_on_host()(step) + recorded.field.read_on_host()(step);
}

/// For cold beams, from 2 = 1 / (w - k)^2 + 1 / (w + k)^2.
double growth_rate_in_theory() {
  const double k_squared = wavenumber * wavenumber;
  return std::sqrt(std::sqrt(2 * k_squared + 0.25) - k_squared - 0.5);
}

/// By least squares, for values one step apart.
double slope_of(const std::vector<double>& values) {
  double time = -time_step * static_cast<double>(values.size() - 1) / 2, moment = 0, spread = 0;
  for (const double value : values) {
    moment += time * value;
    spread += time * time;
    time += time_step;
  }
  return moment / spread;
}

}  // namespace

bool check_charge(const plasma& run) {
  const auto particles = static_cast<double>(run.particles().size());
  const std::span<const double> totals = run.recorded().charge.read_on_host();
  double furthest = 0;
  for (const double total : totals) furthest = std::max(furthest, std::abs(total / particles - 1));
  // A particle's four shares are each rounded by half a unit at most. Summing them adds far less.
  const double allowed = std::ldexp(2.1, -charge_fraction_bits);
  std::printf("charge  is kept to %.1e, where rounding allows %.1e: ", furthest, allowed);
  return verdict(furthest <= allowed);
}

bool check_energy(const plasma& run) {
  constexpr double allowed = 0.01;
  const history& recorded = run.recorded();
  double furthest = 0;
  for (index_t step = 0; step < recorded.field.size(); ++step)
    furthest = std::max(furthest, std::abs(energy_at(recorded, step) / energy_at(recorded, 0) - 1));
  std::printf("energy  is kept to %.2f%%, and must be to %.0f%%: ", 100 * furthest, 100 * allowed);
  return verdict(furthest <= allowed);
}

bool check_growth(const plasma& run) {
  // Below these amplitudes of the potential, waves that only oscillate still show. Above them, the
  // wave starts to trap the beams. By `saturated_by`, it must have passed both.
  constexpr double lowest = 0.01, highest = 0.15, saturated_by = 30, allowed = 0.05;
  const auto cosines = run.recorded().wave_cos.read_on_host();
  const auto sines = run.recorded().wave_sin.read_on_host();
  std::vector<double> logarithms;
  index_t step = 0;
  for (; step < sines.size(); ++step) {
    const double amplitude = std::sqrt(cosines(step) * cosines(step) + sines(step) * sines(step));
    if (amplitude > highest) break;
    logarithms.push_back(sw::log(amplitude));
    if (amplitude < lowest) logarithms.clear();
  }
  if (step == sines.size() && static_cast<double>(step) * time_step < saturated_by) {
    std::printf("growth  is not measured: that can take %.0f steps\n", saturated_by / time_step);
    return true;
  }
  const double rate = logarithms.size() < 2 ? 0 : slope_of(logarithms);
  const double expected = growth_rate_in_theory();
  std::printf("growth  rate is %.4f, and must be within %.0f%% of the theory's %.4f: ", rate,
              100 * allowed, expected);
  return verdict(std::abs(rate / expected - 1) <= allowed);
}

void write_picture(const plasma& run, std::ostream& file) {
  constexpr index_t rows = 256, columns = 512;
  const sw::array<int, 2> picture = run.phase_space(rows, columns, 2.5);
  const std::span<const int> counts = picture.read_on_host().flat();
  const double most = std::max(1, *std::max_element(counts.begin(), counts.end()));
  file << "P5\n" << columns << ' ' << rows << "\n255\n";
  for (const int count : counts)
    file.put(static_cast<char>(255 - std::lround(255 * std::sqrt(count / most))));
}

void print_last_line(const plasma& run) {
  std::uint64_t digest = 0xcbf29ce484222325;  // FNV-1a.
  const std::span<const particle> particles = run.particles().read_on_host();
  for (const std::byte byte : std::as_bytes(particles))
    digest = (digest ^ static_cast<std::uint64_t>(byte)) * 0x100000001b3;
  const index_t steps = run.recorded().field.size();
  std::printf("steps %lld energy %.17g digest %016llx\n", static_cast<long long>(steps),
              energy_at(run.recorded(), steps - 1), static_cast<unsigned long long>(digest));
}

}  // namespace pic
