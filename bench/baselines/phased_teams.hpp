// The team kernels for the host and for OpenMP offload. `Teams::run<Scratch, Threads>(count, body)`
// calls `body(team, scratch)`, and `Teams::phase(nx, ny, step)` calls `step(x, y)` and then waits.
#pragma once

#include "bench/baselines/mass_element.hpp"

namespace bench::baseline {

template <class Teams>
struct phased_team_kernels {
  static constexpr int tile = mat_mat_tile;

  struct tiles {
    double x[tile][tile], y[tile][tile], c[tile][tile];
  };

  static void mat_mat_shared(index n, const double* x, const double* y, double* c) {
    const index steps = divide_rounding_up(n, tile);
    Teams::template run<tiles, tile * tile>(steps * steps, [=](index team, tiles& shared) {
      const index top = team / steps * tile, left = team % steps * tile;
      Teams::phase(tile, tile, [&](int j, int i) { shared.c[i][j] = 0; });
      for (index first = 0; first < n; first += tile) {
        Teams::phase(tile, tile, [&](int j, int i) {
          shared.x[i][j] = top + i < n && first + j < n ? x[(top + i) * n + first + j] : 0;
          shared.y[i][j] = first + i < n && left + j < n ? y[(first + i) * n + left + j] : 0;
        });
        Teams::phase(tile, tile, [&](int j, int i) {
          double sum = shared.c[i][j];
          BENCH_UNROLL(16)
          for (int k = 0; k < tile; ++k) sum += shared.x[i][k] * shared.y[k][j];
          shared.c[i][j] = sum;
        });
      }
      Teams::phase(tile, tile, [&](int j, int i) {
        if (top + i < n && left + j < n) c[(top + i) * n + left + j] = shared.c[i][j];
      });
    });
  }

  static void mass3dea(mass_operands operands, double* mass) {
    Teams::template run<assembly_scratch, assembly_threads>(
        operands.elements, [=](index element, assembly_scratch& shared) {
          assemble_mass<Teams>(operands, element, shared, mass);
        });
  }

  static void mass3dpa(mass_operands operands, const double* test_basis, const double* x,
                       double* y) {
    Teams::template run<action_scratch, action_threads>(
        operands.elements, [=](index element, action_scratch& shared) {
          apply_mass<Teams>(operands, element, shared, test_basis, x, y);
        });
  }
};

}  // namespace bench::baseline
