// The Apps kernels on flat arrays.
#pragma once

#include <cmath>

#include "bench/baselines/loops.hpp"

namespace bench::baseline {

struct energy_state {
  explicit energy_state(pointer_workspace& data)
      : e_new(data.pointer("e_new")),
        q_new(data.pointer("q_new")),
        e_old(data.pointer("e_old")),
        dv(data.pointer("dv")),
        p_new(data.pointer("p_new")),
        p_old(data.pointer("p_old")),
        q_old(data.pointer("q_old")),
        work(data.pointer("work")),
        compression(data.pointer("compression")),
        p_half(data.pointer("p_half")),
        b(data.pointer("b")),
        g(data.pointer("g")),
        linear(data.pointer("linear")),
        quadratic(data.pointer("quadratic")),
        volume(data.pointer("volume")) {}

  BENCH_DEVICE double viscosity(index i, double v, double p) const {
    using namespace energy_constants;
    const double square = (g[i] * e_new[i] + v * v * b[i] * p) / density;
    return (square <= least_square ? least_root : std::sqrt(square)) * linear[i] + quadratic[i];
  }

  BENCH_DEVICE static double clip(double e) {
    using namespace energy_constants;
    if (std::fabs(e) < e_cut) e = 0;
    return e < e_min ? e_min : e;
  }

  double *e_new, *q_new;
  const double *e_old, *dv, *p_new, *p_old, *q_old, *work, *compression, *p_half;
  const double *b, *g, *linear, *quadratic, *volume;
};

template <class Loops>
void update_energy(index n, const energy_state s) {
  Loops::for_each(n, [=] BENCH_DEVICE(index i) {
    s.e_new[i] = s.e_old[i] - 0.5 * s.dv[i] * (s.p_old[i] + s.q_old[i]) + 0.5 * s.work[i];
  });
  Loops::for_each(n, [=] BENCH_DEVICE(index i) {
    s.q_new[i] = s.dv[i] > 0 ? 0 : s.viscosity(i, 1 / (1 + s.compression[i]), s.p_half[i]);
  });
  Loops::for_each(n, [=] BENCH_DEVICE(index i) {
    s.e_new[i] += 0.5 * s.dv[i] * (3 * (s.p_old[i] + s.q_old[i]) - 4 * (s.p_half[i] + s.q_new[i]));
  });
  Loops::for_each(n, [=] BENCH_DEVICE(index i) {
    s.e_new[i] = energy_state::clip(s.e_new[i] + 0.5 * s.work[i]);
  });
  Loops::for_each(n, [=] BENCH_DEVICE(index i) {
    const double q = s.dv[i] > 0 ? 0 : s.viscosity(i, s.volume[i], s.p_new[i]);
    const double stress =
        7 * (s.p_old[i] + s.q_old[i]) - 8 * (s.p_half[i] + s.q_new[i]) + (s.p_new[i] + q);
    s.e_new[i] = energy_state::clip(s.e_new[i] - stress * s.dv[i] / 6);
  });
  Loops::for_each(n, [=] BENCH_DEVICE(index i) {
    if (s.dv[i] > 0) return;
    const double q = s.viscosity(i, s.volume[i], s.p_new[i]);
    s.q_new[i] = std::fabs(q) < energy_constants::q_cut ? 0 : q;
  });
}

template <class Loops>
rep energy(pointer_workspace& data) {
  return [n = data.extent(), state = energy_state(data)] { update_energy<Loops>(n, state); };
}

template <class Loops>
rep pressure(pointer_workspace& data) {
  namespace c = pressure_constants;
  const double *compression = data.pointer("compression"), *e = data.pointer("energy"),
               *volume = data.pointer("volume");
  double *b = data.pointer("b"), *p = data.pointer("pressure");
  const auto coefficient = [=] BENCH_DEVICE(index i) { b[i] = c::gamma * (compression[i] + 1); };
  const auto clipped_product = [=] BENCH_DEVICE(index i) {
    const double v = volume[i];
    double product = b[i] * e[i];
    if (std::fabs(product) < c::p_cut || v >= c::v_max) product = 0;
    p[i] = product < c::p_min ? c::p_min : product;
  };
  return [=, n = data.extent()] {
    Loops::for_each(n, coefficient);
    Loops::for_each(n, clipped_product);
  };
}

template <class Loops>
rep fir(pointer_workspace& data) {
  const double* x = data.pointer("x");
  double* y = data.pointer("y");
  const auto body = [x, y, filter = fir_filter{}] BENCH_DEVICE(index i) {
    double sum = 0;
    for (int j = 0; j < fir_filter::length; ++j) sum += filter.taps[j] * x[i + j];
    y[i] = sum;
  };
  return [body, n = data.extent()] { Loops::for_each(n, body); };
}

template <class Loops>
rep ltimes(pointer_workspace& data) {
  using namespace ltimes_constants;
  const double *ell = data.pointer("ell"), *psi = data.pointer("psi");
  double* phi = data.pointer("phi");
  const auto body = [=] BENCH_DEVICE(index i) {
    const index zone_and_group = i / moments, m = i % moments;
    double sum = phi[i];
    for (index d = 0; d < directions; ++d) {
      sum += ell[d + directions * m] * psi[d + directions * zone_and_group];
    }
    phi[i] = sum;
  };
  return [body, n = data.extent() * groups * moments] { Loops::for_each(n, body); };
}

template <class Loops>
rep mass3dea(pointer_workspace& data) {
  const mass_operands operands{data.extent(), data.pointer("basis"), data.pointer("weights")};
  return [operands, mass = data.pointer("mass")] { Loops::team_kernels::mass3dea(operands, mass); };
}

template <class Loops>
rep mass3dpa(pointer_workspace& data) {
  const mass_operands operands{data.extent(), data.pointer("basis"), data.pointer("weights")};
  const double *test_basis = data.pointer("test_basis"), *x = data.pointer("x");
  double* y = data.pointer("y");
  return [=] { Loops::team_kernels::mass3dpa(operands, test_basis, x, y); };
}

}  // namespace bench::baseline
