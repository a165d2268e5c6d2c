#include <limits>
#include <stdexcept>
#include <string>

#include "bench/problems/fill.hpp"
#include "bench/problems/kernel.hpp"
#include "bench/problems/matrix_product.hpp"

namespace bench {
namespace {

problem basic_daxpy(index n) {
  return {.size = n,
          .buffers = {output("y", n, constant(0.0)), input("x", n, ramp(0.1))},
          .bytes_read = 16 * real(n),
          .bytes_written = 8 * real(n),
          .flops = 2 * real(n),
          .accumulates = true};
}

problem basic_indexlist(index n) {
  if (n > std::numeric_limits<int>::max()) {
    throw std::invalid_argument("Basic_INDEXLIST: a size of " + std::to_string(n) +
                                " does not fit its 32-bit indices");
  }
  return {.size = n,
          .buffers = {input("x", n, ramp_with_random_signs(0.2)), output("list", n, random_ints()),
                      result("count", 1, constant(index{0}), checksum_share::plain)},
          .bytes_read = 8 * real(n) + 8,
          .bytes_written = 2 * real(n) + 8,
          .tolerance = 0};
}

problem basic_mat_mat_shared(index size) {
  const index n = square_side(size);
  const double tiles = real(divide_rounding_up(n, mat_mat_tile));
  return {.size = n * n,
          .extent = n,
          .buffers = {input("x", n * n, constant(1.0)), input("y", n * n, constant(1.0)),
                      output("c", n * n, constant(0.0))},
          .bytes_read = 16 * real(n * n),
          .bytes_written = 8 * real(n * n),
          .flops = 8192 * tiles * tiles * tiles,
          .checksum_scale = per_size(1e-6, n * n),
          .tolerance = tolerance_for_sum_of(n),
          .reference = matrix_product(n, n, 1)};
}

problem basic_pi_reduce(index n) {
  return {.size = n,
          .buffers = {result("pi", 1, constant(0.0), checksum_share::plain)},
          .bytes_read = 8,
          .bytes_written = 8,
          .flops = 6 * real(n) + 1,
          .tolerance = tolerance_for_sum_of(n),
          .reference = [n](const dataset&) {
            const double width = 1 / real(n);
            const double quarter = accurate_sum(n, [width](index i) {
              const double x = (real(i) + 0.5) * width;
              return width / (1 + x * x);
            });
            return expected_values{"pi", {4 * quarter}};
          }};
}

problem basic_reduce3_int(index n) {
  return {.size = n,
          .buffers = {input("v", n, random_ints()),
                      result("sum_min_max", 3, constant(index{0}), checksum_share::plain)},
          .bytes_read = 4 * real(n) + 12,
          .bytes_written = 12,
          .flops = real(n) + 1,
          .accumulates = true,
          .tolerance = 0};
}

}  // namespace

std::vector<kernel> basic_kernels() {
  return {{"Basic_DAXPY", 500, by_size(basic_daxpy)},
          {"Basic_INDEXLIST", 100, by_size(basic_indexlist)},
          {"Basic_MAT_MAT_SHARED", 5, by_size(basic_mat_mat_shared)},
          {"Basic_PI_REDUCE", 50, by_size(basic_pi_reduce)},
          {"Basic_REDUCE3_INT", 50, by_size(basic_reduce3_int)}};
}

}  // namespace bench
