// Two electron beams that stream through each other, over fixed ions in a periodic box.
//
// Time is in units of 1 / the plasma frequency, and speed in units of the beams' speed.
#pragma once

#include <cstdint>
#include <numbers>

#include <spanwise/box_copies.hpp>

namespace pic {

namespace sw = spanwise;

inline constexpr sw::index_t cells_x = 64, cells_y = 32;
/// Of the longest wave that fits along the beams. It is near the fastest to grow, and every shorter
/// one is stable.
inline constexpr double wavenumber = 0.6;
inline constexpr double cell_size = 2 * std::numbers::pi / wavenumber / cells_x;
inline constexpr double time_step = 0.1;
inline constexpr double thermal_speed = 0.05;
/// Each share of a particle's charge is rounded to a multiple of 2^-40.
inline constexpr int charge_fraction_bits = 40;

struct particle {
  double x, y;  ///< In cells.
  double vx, vy;
};

/// One value for each step. They stay on the device, so no step waits for the host.
struct history {
  sw::array<double> charge;              ///< On the grid, in particles.
  sw::array<double> kinetic, field;      ///< Energies for each particle.
  sw::array<double> wave_cos, wave_sin;  ///< The longest wave's parts of the potential.
};

class plasma {
 public:
  plasma(const sw::queue& q, sw::index_t particles_per_cell, sw::index_t steps, std::uint64_t seed);

  /// Enqueues step `step`, which must be the next.
  void advance(sw::index_t step);

  /// Counts the particles by vx, from `top_speed` down to its negative, and by x.
  sw::array<int, 2> phase_space(sw::index_t rows, sw::index_t columns, double top_speed) const;

  const sw::array<particle>& particles() const { return particles_; }
  const history& recorded() const { return history_; }

 private:
  void load(std::uint64_t seed);
  void sort_by_cell();
  void deposit();
  void solve(int sweeps);
  void measure_grid(sw::range now);
  void push(sw::range now);

  sw::queue q_;
  sw::index_t per_cell_;
  sw::array<particle> particles_, spare_;
  sw::array<int> cells_;
  sw::array<double, 2> charge_;
  sw::array<double, 2> potential_;  ///< With a halo: node (i, j) is at (i + 1, j + 1).
  sw::box_copies<2> wrap_;
  sw::array<std::array<double, 2>, 2> pull_;  ///< An electron's acceleration at each node.
  history history_;
};

}  // namespace pic
