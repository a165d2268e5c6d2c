// Shares each particle's charge among the four nodes of its cell. The baselines use floating-point
// atomics, and spanwise adds in fixed point.
#include "bench/kernels/sections.hpp"

namespace bench::particles_deposit {

constexpr char name[] = "Particles_DEPOSIT";

/// The nodes along each side of the grid, which has about 16 particles in a cell.
index deposit_nodes(index particles);

#if BENCH_PROBLEM

index deposit_nodes(index particles) { return std::max<index>(square_side(particles / 16), 1) + 1; }

problem define(index n, bool is_sorted) {
  const index nodes = deposit_nodes(n), side = nodes - 1;
  const auto coordinate = [=](int axis) {
    return tabulate([=](index i) {
      const double place = is_sorted ? real(i) / real(n) : random_fraction(1, i);
      const auto cell = static_cast<index>(place * real(side * side));
      return real(axis == 0 ? cell / side : cell % side) + random_fraction(2 + axis, i);
    });
  };
  return {.size = n,
          .label = is_sorted ? "sorted" : "shuffled",
          .buffers = {input("x", n, coordinate(0)), input("y", n, coordinate(1)),
                      input("charge", n, tabulate([](index i) { return random_fraction(4, i); })),
                      output("density", nodes * nodes, constant(0.0))},
          .bytes_read = 8 * real(3 * n + nodes * nodes),
          .bytes_written = 8 * real(nodes * nodes),
          .flops = 14 * real(n),
          .accumulates = true,
          .tolerance = 0x1p-34};  // Some 64 addends, each rounded to a multiple of 2^-40.
}

std::vector<problem> problems(const sizing& asked) {
  return {define(asked.size, true), define(asked.size, false)};
}

const registration added =
    add_kernel(name, problems, {.reps = 5, .size = large_size, .position = 2, .is_everyday = true});

#elif BENCH_HOST || BENCH_CUDA

template <class Loops>
void deposit_charges(index n, const double* xs, const double* ys, const double* charges,
                     double* density) {
  const index nodes = deposit_nodes(n);
  Loops::for_each(n, [=] BENCH_DEVICE(index particle) {
    const double x = xs[particle], y = ys[particle], charge = charges[particle];
    const int i = static_cast<int>(x), j = static_cast<int>(y);
    const double far = charge * (x - i), near = charge - far, up = y - j;
    double* const corner = density + i * nodes + j;
    Loops::atomic_add(corner[0], near * (1 - up));
    Loops::atomic_add(corner[1], near * up);
    Loops::atomic_add(corner[nodes], far * (1 - up));
    Loops::atomic_add(corner[nodes + 1], far * up);
  });
}

template <class Loops>
rep baseline(pointer_workspace& data) {
  return [n = data.extent(), x = data.pointer("x"), y = data.pointer("y"),
          charge = data.pointer("charge"),
          density = data.pointer("density")] { deposit_charges<Loops>(n, x, y, charge, density); };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

rep prepare(array_workspace& data) {
  const index nodes = deposit_nodes(data.extent());
  return [q = data.queue(), xs = data.part("x"), ys = data.part("y"), charges = data.part("charge"),
          grid = data.part("density").reshaped(nodes, nodes)] {
    sw::launch(q,
               sw::args(sw::read(sw::elements(xs)), sw::read(sw::elements(ys)),
                        sw::read(sw::elements(charges)), sw::add_into(grid, sw::fixed_point{40})),
               [](index, double x, double y, double charge, auto density) {
                 const int i = static_cast<int>(x), j = static_cast<int>(y);
                 const double far = charge * (x - i), near = charge - far, up = y - j;
                 density.add({i, j}, near * (1 - up));
                 density.add({i, j + 1}, near * up);
                 density.add({i + 1, j}, far * (1 - up));
                 density.add({i + 1, j + 1}, far * up);
               });
  };
}

const registration added = add_spanwise(name, "add_into read elements", {{"default", prepare}});

#endif

}  // namespace bench::particles_deposit
