#include "bench/problems/fill.hpp"
#include "bench/problems/kernel.hpp"
#include "bench/problems/matrix_product.hpp"

namespace bench {
namespace {

problem polybench_gemm(index size) {
  const index n = square_side(size), depth = polybench_gemm_depth(n);
  return {.size = n * n,
          .extent = n,
          .buffers = {input("x", n * depth, ramp(0.2)), input("y", depth * n, ramp(0.1)),
                      output("c", n * n, constant(0.0))},
          .bytes_read = 16 * real(n * depth),
          .bytes_written = 8 * real(n * n),
          .flops = real(3 * depth + 1) * real(n * n),
          .checksum_scale = per_size(0.001, n * n),
          .tolerance = tolerance_for_sum_of(depth),
          .reference = matrix_product(n, depth, polybench_gemm_alpha)};
}

problem polybench_heat_3d(index size) {
  const index n = cube_side(size), interior = n * n * n, points = (n + 2) * (n + 2) * (n + 2);
  constexpr int sweeps = 2 * heat_steps;
  return {.size = interior,
          .extent = n,
          .buffers = {output("u", points, ramp(0.2)), output("v", points, ramp(0.1))},
          .bytes_read = 8 * sweeps * real(points - 12 * n - 8),
          .bytes_written = 8 * sweeps * real(interior),
          .flops = 15 * sweeps * real(interior),
          .loops = sweeps,
          .checksum_scale = per_size(1e-4, interior),
          .accumulates = true,
          .tolerance = tolerance_for_sum_of(index{10} * sweeps)};
}

problem polybench_jacobi_2d(index size) {
  const index n = square_side(size), interior = n * n, points = (n + 2) * (n + 2);
  constexpr int sweeps = 2 * jacobi_steps;
  return {.size = interior,
          .extent = n,
          .buffers = {output("u", points, ramp(0.2)), output("v", points, ramp(0.1))},
          .bytes_read = 8 * sweeps * real(points - 4),
          .bytes_written = 8 * sweeps * real(interior),
          .flops = 5 * sweeps * real(interior),
          .loops = 2,  // What RAJAPerf reports, although it launches every sweep.
          .iterations = sweeps * real(interior),
          .checksum_scale = per_size(1e-4, interior),
          .accumulates = true,
          .tolerance = tolerance_for_sum_of(index{5} * sweeps)};
}

}  // namespace

std::vector<kernel> polybench_kernels() {
  return {{"Polybench_GEMM", 4, by_size(polybench_gemm)},
          {"Polybench_HEAT_3D", 20, by_size(polybench_heat_3d)},
          {"Polybench_JACOBI_2D", 50, by_size(polybench_jacobi_2d)}};
}

}  // namespace bench
