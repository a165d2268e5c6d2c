#include "examples/apps/pic/plasma.hpp"

#include <spanwise/spanwise.hpp>

namespace pic {
namespace {

using sw::index_t;

constexpr index_t nodes = cells_x * cells_y;
constexpr index_t steps_between_sorts = 10;

// Each sweep leaves about 0.88 of the error, and a step starts from the last one's potential.
constexpr double over_relaxation = 1.88;
constexpr int first_sweeps = 200, later_sweeps = 30;

/// In cells. It lets the longest wave outgrow the noise in those across the beams.
constexpr double first_displacement = 0.003;

/// For a position less than a period outside the box.
double wrapped(double position, double period) {
  if (position < 0) position += period;
  return position < period ? position : position - period;
}

double phase_at(double x) { return 2 * std::numbers::pi / cells_x * x; }

/// Calls `visit(node, share)` for the corners of a particle's cell. Depositing and gathering with
/// the same shares keeps a particle from pushing itself.
void for_each_corner(const particle& p, const auto& visit) {
  const int i = static_cast<int>(p.x), j = static_cast<int>(p.y);
  const index_t next_i = (i + 1) % cells_x, next_j = (j + 1) % cells_y;
  const double right = p.x - i, up = p.y - j;
  visit(sw::point<2>{i, j}, (1 - right) * (1 - up));
  visit(sw::point<2>{i, next_j}, (1 - right) * up);
  visit(sw::point<2>{next_i, j}, right * (1 - up));
  visit(sw::point<2>{next_i, next_j}, right * up);
}

std::vector<sw::box_copy<2>> periodic_halo() {
  return {{.from = {cells_x, 1}, .to = {0, 1}, .extents = {1, cells_y}},
          {.from = {1, 1}, .to = {cells_x + 1, 1}, .extents = {1, cells_y}},
          {.from = {1, cells_y}, .to = {1, 0}, .extents = {cells_x, 1}},
          {.from = {1, 1}, .to = {1, cells_y + 1}, .extents = {cells_x, 1}}};
}

}  // namespace

plasma::plasma(const sw::queue& q, index_t particles_per_cell, index_t steps, std::uint64_t seed)
    : q_(q),
      per_cell_(particles_per_cell),
      particles_(q, nodes * per_cell_),
      spare_(q, particles_.size()),
      cells_(q, particles_.size()),
      charge_(q, cells_x, cells_y),
      potential_(q, cells_x + 2, cells_y + 2),
      wrap_(q, potential_.extents(), periodic_halo()),
      pull_(q, cells_x, cells_y),
      history_{{q, steps}, {q, steps}, {q, steps}, {q, steps}, {q, steps}} {
  load(seed);
}

void plasma::advance(index_t step) {
  if (step % steps_between_sorts == 0) sort_by_cell();
  deposit();
  solve(step == 0 ? first_sweeps : later_sweeps);
  measure_grid({step, step + 1});
  push({step, step + 1});
}

// Every cell gets its share of each beam, at random places. That is far quieter than placing them
// at random in the box, and leaves the wave a long way to grow.
void plasma::load(std::uint64_t seed) {
  sw::launch(q_, "load", sw::args(sw::overwrite(sw::elements(particles_))),
             [seed](index_t number, particle& p) {
               sw::random_stream random(seed, number);
               const index_t i = number / 2 % cells_x, j = number / 2 / cells_x % cells_y;
               const double x = static_cast<double>(i) + random.uniform();
               const double y = static_cast<double>(j) + random.uniform();
               const auto [along, across] = random.normal_pair();
               p = {wrapped(x - first_displacement * sw::sin(phase_at(x)), cells_x),
                    wrapped(y, cells_y), (number % 2 == 0 ? 1 : -1) + thermal_speed * along,
                    thermal_speed * across};
             });
}

void plasma::sort_by_cell() {
  sw::launch(q_, "find cells",
             sw::args(sw::overwrite(sw::elements(cells_)), sw::read(sw::elements(particles_))),
             [](index_t, int& cell, const particle& p) {
               cell = static_cast<int>(p.x) * int{cells_y} + static_cast<int>(p.y);
             });
  const sw::binning by_cell = sw::sort_into_bins(q_, cells_, nodes);
  sw::launch(q_, "reorder",
             sw::args(sw::overwrite(sw::elements(spare_)),
                      sw::read(sw::picked(particles_, by_cell.order))),
             [](index_t, particle& to, const particle& from) { to = from; });
  std::swap(particles_, spare_);
}

void plasma::deposit() {
  sw::fill(q_, charge_, 0.0);
  sw::launch(q_, "deposit",
             sw::args(sw::read(sw::elements(particles_)),
                      sw::add_into(charge_, sw::fixed_point{charge_fraction_bits})),
             [](index_t, const particle& p, auto charge) {
               for_each_corner(p, [&](auto node, double share) { charge.add(node, share); });
             });
}

// The Laplacian of the potential is the electrons' density less the ions'.
void plasma::solve(int sweeps) {
  const double per_cell = static_cast<double>(per_cell_);
  for (int half_sweep = 0; half_sweep < 2 * sweeps; ++half_sweep) {
    const auto one_colour = sw::coloured(potential_, sw::red_black<2>(), half_sweep % 2,
                                         {{-1, 0}, {1, 0}, {0, -1}, {0, 1}});
    sw::launch(q_, "relax", sw::args(sw::update(one_colour), sw::read(charge_)),
               [per_cell](auto at, auto node, auto charge) {
                 const double source = cell_size * cell_size * (charge[at - 1] / per_cell - 1);
                 const double around =
                     node.neighbour(0) + node.neighbour(1) + node.neighbour(2) + node.neighbour(3);
                 node.centre() += over_relaxation * ((around - source) / 4 - node.centre());
               });
    wrap_.apply(q_, potential_);
  }
}

void plasma::measure_grid(sw::range now) {
  sw::launch(q_, "field",
             sw::args(sw::overwrite(sw::elements(pull_)), sw::read(sw::elements(charge_)),
                      sw::read(potential_), sw::reduce(sw::sum, history_.charge.part(now)),
                      sw::reduce(sw::sum, history_.field.part(now)),
                      sw::reduce(sw::sum, history_.wave_cos.part(now)),
                      sw::reduce(sw::sum, history_.wave_sin.part(now))),
             [](auto at, std::array<double, 2>& pull, double charge, auto phi, auto all_charge,
                auto energy, auto wave_cos, auto wave_sin) {
               const auto [i, j] = at + 1;
               pull = {(phi(i + 1, j) - phi(i - 1, j)) / (2 * cell_size),
                       (phi(i, j + 1) - phi(i, j - 1)) / (2 * cell_size)};
               all_charge += charge;
               energy += (pull[0] * pull[0] + pull[1] * pull[1]) / (2 * nodes);
               const double phase = phase_at(static_cast<double>(at[0]));
               wave_cos += phi(i, j) * sw::cos(phase) * 2 / nodes;
               wave_sin += phi(i, j) * sw::sin(phase) * 2 / nodes;
             });
}

// Leapfrog: velocities are half a step behind positions, so the energy takes one from each side.
void plasma::push(sw::range now) {
  const double weight = 0.5 / static_cast<double>(particles_.size());
  sw::launch(q_, "push",
             sw::args(sw::update(sw::elements(particles_)), sw::read(pull_),
                      sw::reduce(sw::sum, history_.kinetic.part(now))),
             [weight](index_t, particle& p, auto pull, auto energy) {
               double vx = p.vx, vy = p.vy;
               for_each_corner(p, [&](auto node, double share) {
                 vx += time_step * share * pull[node][0];
                 vy += time_step * share * pull[node][1];
               });
               energy += weight * (p.vx * vx + p.vy * vy);
               p = {wrapped(p.x + time_step / cell_size * vx, cells_x),
                    wrapped(p.y + time_step / cell_size * vy, cells_y), vx, vy};
             });
}

sw::array<int, 2> plasma::phase_space(index_t rows, index_t columns, double top_speed) const {
  sw::array<int, 2> counts(q_, rows, columns);
  sw::launch(q_, "phase space", sw::args(sw::read(sw::elements(particles_)), sw::add_into(counts)),
             [top_speed](index_t, const particle& p, auto picture) {
               const auto height = static_cast<double>(picture.extent(0));
               const double row = (1 - p.vx / top_speed) / 2 * height;
               const double column = p.x / cells_x * static_cast<double>(picture.extent(1));
               if (row >= 0 && row < height)
                 picture.add({static_cast<index_t>(row), static_cast<index_t>(column)}, 1);
             });
  return counts;
}

}  // namespace pic
