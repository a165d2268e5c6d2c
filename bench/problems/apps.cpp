#include <algorithm>

#include "bench/problems/fill.hpp"
#include "bench/problems/kernel.hpp"
#include "bench/suite/verify.hpp"

namespace bench {
namespace {

constexpr index ltimes_default_size = 999'424;

// How many parts come nearest to the size.
index whole_parts(index size, index part) { return std::max<index>(1, (size + part / 2) / part); }

double cubed(index side) { return real(side * side * side); }

problem apps_del_dot_vec_2d(index size) {
  const padded_mesh mesh(square_side(size));
  const index zones = mesh.side * mesh.side, points = mesh.plane;
  return {
      .size = zones,
      .extent = mesh.side,
      .buffers = {input("x", points, coordinates(mesh, 0, 0.2)),
                  input("y", points, coordinates(mesh, 1, 0.1)),
                  input("zones", zones, zone_list(mesh, 2)), input("x_velocity", points, ramp(0.1)),
                  input("y_velocity", points, ramp(0.2)),
                  output("divergence", points, constant(0.0))},
      .bytes_read = 8 * real(zones) + 32 * real((mesh.side + 1) * (mesh.side + 1)),
      .bytes_written = 8 * real(zones),
      .flops = 54 * real(zones)};
}

problem apps_energy(index n) {
  return {
      .size = n,
      .buffers = {output("e_new", n, constant(0.0)), input("e_old", n, ramp(0.1)),
                  input("dv", n, ramp(0.2)), input("p_new", n, ramp(0.1)),
                  input("p_old", n, ramp(0.2)), output("q_new", n, constant(0.0)),
                  input("q_old", n, ramp(0.2)), input("work", n, ramp(0.1)),
                  input("compression", n, ramp(0.2)), input("p_half", n, ramp(0.1)),
                  input("b", n, ramp(0.2)), input("g", n, ramp(0.1)), input("linear", n, ramp(0.2)),
                  input("quadratic", n, ramp(0.1)), input("volume", n, ramp(0.2))},
      .bytes_read = 176 * real(n),
      .bytes_written = 40 * real(n),
      .flops = 55 * real(n),
      .loops = 6};
}

problem apps_fir(index n) {
  return {
      .size = n,
      .buffers = {input("x", n + fir_filter::length - 1, ramp(0.2)), output("y", n, constant(0.0))},
      .bytes_read = 8 * real(n) + 248,
      .bytes_written = 8 * real(n),
      .flops = 32 * real(n),
      .checksum_scale = per_size(1e-4, n),
      .magnitude = 1};  // The taps add up to 0.
}

problem apps_ltimes(index size) {
  using namespace ltimes_constants;
  const index zones = whole_parts(size, groups * directions);
  const index psi = zones * groups * directions, phi = zones * groups * moments;
  return {.size = psi,
          .extent = zones,
          .buffers = {output("phi", phi, constant(0.0)),
                      input("ell", moments * directions, ramp(0.1)), input("psi", psi, ramp(0.2))},
          .bytes_read = 8 * real(phi + psi + moments * directions),
          .bytes_written = 8 * real(phi),
          .flops = 2 * directions * real(phi),
          .checksum_scale = per_size(0.001, psi, ltimes_default_size),
          .accumulates = true,
          .tolerance = tolerance_for_sum_of(directions)};
}

expected_values expected_mass_matrices(const dataset& data) {
  using namespace mass_constants;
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

problem apps_mass3dea(index size) {
  using namespace mass_constants;
  constexpr int entries = element_dofs * element_dofs;
  const index elements = whole_parts(size, entries);
  return {.size = elements * entries,
          .extent = elements,
          .buffers = {input("basis", index{points} * dofs, constant(1.0)),
                      input("weights", elements * element_points, constant(1.0)),
                      output("mass", elements * entries, constant(0.0))},
          .bytes_read = 1000 * real(elements) + 160,
          .bytes_written = 32768 * real(elements),
          .flops = 28672 * real(elements),
          .tolerance = tolerance_for_sum_of(element_points),
          .reference = expected_mass_matrices};
}

problem apps_mass3dpa(index size) {
  using namespace mass_constants;
  const index elements = whole_parts(size, element_points);
  return {.size = elements * element_points,
          .extent = elements,
          .buffers = {input("basis", index{points} * dofs, constant(1.0)),
                      input("test_basis", index{points} * dofs, constant(1.0)),
                      input("weights", elements * element_points, constant(1.0)),
                      input("x", elements * element_dofs, constant(1.0)),
                      output("y", elements * element_dofs, constant(0.0))},
          .bytes_read = 2024 * real(elements) + 320,
          .bytes_written = 512 * real(elements),
          .flops = 5069 * real(elements),
          .accumulates = true};
}

problem apps_matvec_3d_stencil(index size) {
  const padded_mesh mesh(cube_side(size));
  const index length = mesh.zone_array_length();
  const auto diagonals = [length](std::span<double> values) {
    for (index t = 0; t < stencil_diagonals; ++t) {
      ramp(t % 2 == 0 ? 0.2 : 0.1)(values.subspan(t * length, length));
    }
  };
  const double n = real(mesh.side), zones = real(mesh.zones());
  const double shared_entries =
      3 * n * n * (n - 1) + 6 * n * (n - 1) * (n - 1) + 4 * cubed(mesh.side - 1);
  return {.size = mesh.zones(),
          .extent = mesh.side,
          .buffers = {output("y", length, constant(0.0)), input("x", length, ramp(0.1)),
                      input<double>("matrix", stencil_diagonals * length, diagonals),
                      input("zones", mesh.zones(), zone_list(mesh, 3))},
          .bytes_read = 8 * (28 * zones + cubed(mesh.side + 2) - shared_entries),
          .bytes_written = 8 * zones,
          .flops = 53 * zones,
          .checksum_scale = per_size(1, mesh.zones())};
}

problem apps_nodal_accumulation_3d(index size) {
  const padded_mesh mesh(cube_side(size));
  const double zones = real(mesh.zones()), nodes = cubed(mesh.side + 1);
  return {.size = mesh.zones(),
          .extent = mesh.side,
          .buffers = {output("nodal", mesh.node_array_length(), constant(0.0)),
                      input("zonal", mesh.zone_array_length(), constant(1.0)),
                      input("zones", mesh.zones(), zone_list(mesh, 3))},
          .bytes_read = 16 * zones + 8 * nodes,
          .bytes_written = 8 * nodes,
          .flops = 9 * zones,
          .checksum_scale = per_size(0.001, mesh.zones()),
          .accumulates = true};
}

problem apps_pressure(index n) {
  return {.size = n,
          .buffers = {input("compression", n, ramp(0.2)),
                      output("b", n, ramp(0.1), checksum_share::none),
                      output("pressure", n, constant(0.0)), input("energy", n, ramp(0.1)),
                      input("volume", n, ramp(0.2))},
          .bytes_read = 32 * real(n),
          .bytes_written = 16 * real(n),
          .flops = 3 * real(n),
          .loops = 2};
}

problem apps_vol3d(index size) {
  const padded_mesh mesh(cube_side(size));
  const index points = mesh.node_array_length();
  const double cells = real(mesh.zone_array_length() - mesh.corner(7));
  return {.size = mesh.zones(),
          .extent = mesh.side,
          .buffers = {input("x", points, coordinates(mesh, 0, 0.3)),
                      input("y", points, coordinates(mesh, 1, 0.2)),
                      input("z", points, coordinates(mesh, 2, 0.1)),
                      output("volume", points, constant(0.0))},
          .bytes_read = 24 * real(mesh.zone_array_length()),
          .bytes_written = 8 * cells,
          .flops = 72 * cells,
          .iterations = cells,
          .checksum_scale = per_size(0.001, mesh.zones()),
          // A padding cell spans the mesh along two axes, and its terms cancel.
          .magnitude = 0.006 * real(mesh.plane)};
}

problem apps_zonal_accumulation_3d(index size) {
  const padded_mesh mesh(cube_side(size));
  const double zones = real(mesh.zones());
  return {.size = mesh.zones(),
          .extent = mesh.side,
          .buffers = {input("nodal", mesh.node_array_length(), constant(1.0)),
                      output("zonal", mesh.zone_array_length(), constant(0.0)),
                      input("zones", mesh.zones(), zone_list(mesh, 3))},
          .bytes_read = 8 * (zones + cubed(mesh.side + 1)),
          .bytes_written = 8 * zones,
          .flops = 8 * zones,
          .checksum_scale = per_size(0.001, mesh.zones())};
}

}  // namespace

std::vector<kernel> apps_kernels() {
  return {{"Apps_DEL_DOT_VEC_2D", 100, by_size(apps_del_dot_vec_2d)},
          {"Apps_ENERGY", 130, by_size(apps_energy)},
          {"Apps_FIR", 160, by_size(apps_fir)},
          {"Apps_LTIMES", 50, by_size(apps_ltimes), ltimes_default_size},
          {"Apps_LTIMES_NOVIEW", 50, by_size(apps_ltimes), ltimes_default_size},
          {"Apps_MASS3DEA", 1, by_size(apps_mass3dea)},
          {"Apps_MASS3DPA", 50, by_size(apps_mass3dpa)},
          {"Apps_MATVEC_3D_STENCIL", 100, by_size(apps_matvec_3d_stencil)},
          {"Apps_NODAL_ACCUMULATION_3D", 100, by_size(apps_nodal_accumulation_3d)},
          {"Apps_PRESSURE", 700, by_size(apps_pressure)},
          {"Apps_VOL3D", 100, by_size(apps_vol3d)},
          {"Apps_ZONAL_ACCUMULATION_3D", 100, by_size(apps_zonal_accumulation_3d)}};
}

}  // namespace bench
