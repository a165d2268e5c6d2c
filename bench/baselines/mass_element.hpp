// What one team does for one finite element in MASS3DEA and MASS3DPA. `Team::phase(nx, ny, step)`
// calls `step(x, y)` on as many threads, and then waits for them.
#pragma once

#include "bench/baselines/loops.hpp"

namespace bench::baseline {

inline constexpr int assembly_threads = mass_constants::element_dofs;
inline constexpr int action_threads = mass_constants::points * mass_constants::points;

struct assembly_scratch {
  double basis[mass_constants::dofs][mass_constants::points];
  double weights[mass_constants::element_points];
};

struct action_scratch {
  using cube = double[mass_constants::points][mass_constants::points][mass_constants::points];
  double basis[mass_constants::dofs * mass_constants::points];
  cube even, odd;
};

template <class Team>
BENCH_DEVICE void assemble_mass(const mass_operands& operands, index element,
                                assembly_scratch& shared, double* mass) {
  using namespace mass_constants;
  Team::phase(assembly_threads, 1, [&](int thread, int) {
    if (thread < dofs * points)
      shared.basis[thread / points][thread % points] = operands.basis[thread];
    for (int point = thread; point < element_points; point += assembly_threads) {
      shared.weights[point] = operands.weights[element * element_points + point];
    }
  });
  Team::phase(assembly_threads, 1, [&](int row, int) {
    const auto& basis = shared.basis;
    const int a = row % dofs, b = row / dofs % dofs, c = row / (dofs * dofs);
    for (int column = 0; column < element_dofs; ++column) {
      const int a2 = column % dofs, b2 = column / dofs % dofs, c2 = column / (dofs * dofs);
      double sum = 0;
      BENCH_UNROLL(1)  // Unrolled, it keeps all the weights in registers, which spill.
      for (int p = 0; p < points; ++p) {
        BENCH_UNROLL(5)
        for (int q = 0; q < points; ++q) {
          const double in_plane = basis[a][p] * basis[a2][p] * (basis[b][q] * basis[b2][q]);
          BENCH_UNROLL(5)
          for (int r = 0; r < points; ++r) {
            sum += in_plane * (basis[c][r] * basis[c2][r]) *
                   shared.weights[p + points * (q + points * r)];
          }
        }
      }
      mass[row + element_dofs * (column + element_dofs * element)] = sum;
    }
  });
}

template <int Count, class Term>
BENCH_DEVICE double unrolled_sum(Term term) {
  double sum = 0;
  BENCH_UNROLL(5)
  for (int i = 0; i < Count; ++i) sum += term(i);
  return sum;
}

/// Computes a whole line before it stores any of it, so that its loads need not be repeated.
template <int Count, class Value, class Store>
BENCH_DEVICE void for_line(Value value, Store store) {
  double line[Count];
  BENCH_UNROLL(5)
  for (int i = 0; i < Count; ++i) line[i] = value(i);
  BENCH_UNROLL(5)
  for (int i = 0; i < Count; ++i) store(i, line[i]);
}

template <class Team>
BENCH_DEVICE void apply_mass(const mass_operands& operands, index element, action_scratch& shared,
                             const double* test_basis, const double* x, double* y) {
  using namespace mass_constants;
  const double* weights = operands.weights + element * element_points;
  x += element * element_dofs;
  y += element * element_dofs;
  auto &even = shared.even, &odd = shared.odd;
  const auto to_points = [&](int point, auto value) {
    return unrolled_sum<dofs>(
        [&](int dof) { return value(dof) * shared.basis[point + points * dof]; });
  };
  const auto to_dofs = [&](int dof, auto value) {
    return unrolled_sum<points>(
        [&](int point) { return value(point) * shared.basis[point + dofs * dof]; });
  };

  Team::phase(points, dofs, [&](int p, int b) {
    shared.basis[p + points * b] = operands.basis[p + points * b];
    if (p >= dofs) return;
    for_line<dofs>([&](int c) { return x[p + dofs * (b + dofs * c)]; },
                   [&](int c, double value) { even[c][b][p] = value; });
  });
  Team::phase(points, dofs, [&](int p, int b) {
    for_line<dofs>([&](int c) { return to_points(p, [&](int a) { return even[c][b][a]; }); },
                   [&](int c, double value) { odd[c][b][p] = value; });
  });
  Team::phase(points, points, [&](int p, int q) {
    for_line<dofs>([&](int c) { return to_points(q, [&](int b) { return odd[c][b][p]; }); },
                   [&](int c, double value) { even[c][q][p] = value; });
  });
  Team::phase(points, points, [&](int p, int q) {
    for_line<points>(
        [&](int r) {
          return to_points(r, [&](int c) { return even[c][q][p]; }) *
                 weights[p + points * (q + points * r)];
        },
        [&](int r, double value) { odd[r][q][p] = value; });
  });
  Team::phase(points, dofs,
              [&](int p, int a) { shared.basis[p + points * a] = test_basis[p + points * a]; });
  Team::phase(dofs, points, [&](int a, int q) {
    for_line<points>([&](int r) { return to_dofs(a, [&](int p) { return odd[r][q][p]; }); },
                     [&](int r, double value) { even[r][q][a] = value; });
  });
  Team::phase(dofs, dofs, [&](int a, int b) {
    for_line<points>([&](int r) { return to_dofs(b, [&](int q) { return even[r][q][a]; }); },
                     [&](int r, double value) { odd[r][b][a] = value; });
  });
  Team::phase(dofs, dofs, [&](int a, int b) {
    for_line<dofs>(
        [&](int c) {
          return y[a + dofs * (b + dofs * c)] + to_dofs(c, [&](int r) { return odd[r][b][a]; });
        },
        [&](int c, double value) { y[a + dofs * (b + dofs * c)] = value; });
  });
}

}  // namespace bench::baseline
