// Assembles each finite element's mass matrix, with one team (thread block) for each element.
#include "bench/kernels/apps/mass.hpp"

namespace bench::apps_mass3dea {

constexpr char name[] = "Apps_MASS3DEA";

using namespace mass_element;

#if BENCH_PROBLEM

expected_values expected_mass_matrices(const dataset& data) {
  const double *basis = data.values("basis"), *weights = data.values("weights");
  const auto entry = [=](index element, index position) {
    const index row = position % element_dofs, column = position / element_dofs;
    return accurate_sum(element_points, [=](index point) {
      double term = weights[element * element_points + point];
      for (index i = row, j = column, axis = 0; axis < 3; ++axis) {
        term *= basis[point % points + points * (i % dofs)] *
                basis[point % points + points * (j % dofs)];
        i /= dofs, j /= dofs, point /= points;
      }
      return term;
    });
  };
  return expect_elements("mass", data.definition().extent, index{element_dofs} * element_dofs,
                         element_points, entry);
}

problem define(index size) {
  constexpr int entries = element_dofs * element_dofs;
  const index elements = whole_parts(size, entries);
  return {.size = elements * entries,
          .extent = elements,
          .buffers = {input("basis", index{points} * dofs, constant(1.0)),
                      input("weights", elements * element_points, constant(1.0)),
                      output("mass", elements * entries, constant(0.0))},
          .flops = 28672 * real(elements),
          .tolerance = tolerance_for_sum_of(element_points),
          .reference = expected_mass_matrices};
}

const registration added = add_kernel(
    name, define,
    {.reps = 1,
     .checksums = {582008.07876234914596, 13966810.975293545018, 141995698.33108563736}});

#elif BENCH_BASELINE

constexpr int team_size = element_dofs;

struct shared_memory {
  double basis[dofs][points];
  double weights[element_points];
};

template <class Loops>
BENCH_DEVICE void assemble_mass(const mass_operands& operands, index element, shared_memory& shared,
                                double* mass) {
  Loops::phase(team_size, 1, [&](int thread, int) {
    if (thread < dofs * points)
      shared.basis[thread / points][thread % points] = operands.basis[thread];
    for (int point = thread; point < element_points; point += team_size) {
      shared.weights[point] = operands.weights[element * element_points + point];
    }
  });
  Loops::phase(team_size, 1, [&](int row, int) {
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

#if BENCH_GPU

__global__ __launch_bounds__(team_size) void mass3dea_kernel(mass_operands operands,
                                                             double* __restrict__ mass) {
  __shared__ shared_memory shared;
  assemble_mass<gpu::loops>(operands, blockIdx.x, shared, mass);
}

inline void launch(gpu::loops, mass_operands operands, double* mass) {
  mass3dea_kernel<<<gpu::blocks_for(operands.elements, 1), team_size, 0, gpu::stream()>>>(operands,
                                                                                          mass);
}

#else

template <class Loops>
void launch(Loops, mass_operands operands, double* mass) {
  Loops::template run_teams<shared_memory, team_size>(
      operands.elements, [=](index element, shared_memory& shared) {
        assemble_mass<Loops>(operands, element, shared, mass);
      });
}

#endif

template <class Loops>
rep baseline(pointer_workspace& data) {
  const mass_operands operands{data.extent(), data.pointer("basis"), data.pointer("weights")};
  return [operands, mass = data.pointer("mass")] { launch(Loops{}, operands, mass); };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

// The entry for the unknowns (a, b, c) and (a2, b2, c2), each given as one number.
static double entry(int row, int column, auto basis, auto weights) {
  const int a = row % dofs, b = row / dofs % dofs, c = row / dofs / dofs;
  const int a2 = column % dofs, b2 = column / dofs % dofs, c2 = column / dofs / dofs;
  double sum = 0;
#pragma GCC unroll 1  // Unrolled, it would keep all the weights in registers.
  for (int r = 0; r < points; ++r) {
    double plane = 0;  // One chain of 125 would leave a CPU waiting.
    for (int q = 0; q < points; ++q) {
      const double in_plane = basis(c, r) * basis(c2, r) * (basis(b, q) * basis(b2, q));
      for (int p = 0; p < points; ++p)
        plane = std::fma(in_plane * (basis(a, p) * basis(a2, p)), weights(r, q, p), plane);
    }
    sum += plane;
  }
  return sum;
}

rep prepare(array_workspace& data) {
  const auto body = [](auto& team, index, auto matrix, auto all_basis, auto own_weights, auto basis,
                       auto weights) {
    const auto stage = [&team](auto to, auto from) {
      team.phase(sw::args(sw::overwrite(sw::elements(to.flat())), sw::read(from)),
                 [](index i, double& staged, auto given) { staged = given(i); });
    };
    stage(basis, all_basis);
    stage(weights, own_weights);
    team.phase(sw::args(sw::overwrite(sw::slices<1>(matrix.reshaped(element_dofs, element_dofs))),
                        sw::read(basis), sw::read(weights)),
               [](index row, auto entries, auto b, auto w) {
                 for (int column = 0; column < element_dofs; ++column)
                   entries(column) = entry(static_cast<int>(row), column, b, w);
               });
  };
  return [body, q = data.queue(), mass = data.part("mass"), basis = data.part("basis"),
          weights = data.part("weights")] {
    sw::launch_teams(q, sw::threads<element_dofs>,
                     sw::args(sw::overwrite(sw::chunks(mass, index{element_dofs} * element_dofs)),
                              sw::read(basis), sw::read(sw::chunks(weights, element_points)),
                              sw::scratch<double, dofs, points>(),
                              sw::scratch<double, points, points, points>()),
                     body);
  };
}

const registration added = add_spanwise(name, "overwrite read chunks slices elements teams scratch",
                                        {{"default", prepare}});

#endif

}  // namespace bench::apps_mass3dea
