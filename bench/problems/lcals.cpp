#include "bench/problems/fill.hpp"
#include "bench/problems/kernel.hpp"

namespace bench {
namespace {

problem lcals_hydro_1d(index n) {
  const index length = n + hydro_constants::padding;
  return {.size = n,
          .buffers = {output("x", length, constant(0.0)), input("y", length, ramp(0.1)),
                      input("z", length, ramp(0.2))},
          .bytes_read = 16 * real(n) + 8,
          .bytes_written = 8 * real(n),
          .flops = 5 * real(n),
          .checksum_scale = per_size(0.001, n)};
}

}  // namespace

std::vector<kernel> lcals_kernels() { return {{"Lcals_HYDRO_1D", 1000, by_size(lcals_hydro_1d)}}; }

}  // namespace bench
