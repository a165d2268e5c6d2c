#include <algorithm>
#include <array>

#include "bench/problems/fill.hpp"
#include "bench/problems/kernel.hpp"
#include "bench/suite/verify.hpp"

namespace bench {
namespace {

problem algorithm_scan(index n) {
  return {.size = n,
          .buffers = {input("x", n, uniform()), output("y", n, constant(0.0))},
          .bytes_read = 8 * real(n),
          .bytes_written = 8 * real(n),
          .flops = real(n),
          .checksum_scale = per_size(0.01, n) / real(n),
          .tolerance = tolerance_for_sum_of(n),
          .reference = [n](const dataset& data) {
            const double* x = data.values("x");
            expected_values y{"y", std::vector<double>(n)};
            compensated_sum sum;
            for (index i = 0; i < n; ++i) {
              y.values[i] = static_cast<double>(sum.value());
              sum.add(x[i]);
            }
            return y;
          }};
}

problem algorithm_reduce_sum(index n) {
  return {.size = n,
          .buffers = {input("x", n, ramp(0.2)),
                      result("sum", 1, constant(0.0), checksum_share::weighted)},
          .bytes_read = 8 * real(n) + 8,
          .bytes_written = 8,
          .flops = real(n),
          .tolerance = tolerance_for_sum_of(n),
          .reference = [n](const dataset& data) {
            const double* x = data.values("x");
            return expected_values{"sum", {accurate_sum(n, [x](index i) { return x[i]; })}};
          }};
}

// One ascending run of each bin, of random lengths.
filler<index> runs_of_bins(index n) {
  std::array<double, histogram_bins> limits{};
  uniform_sequence random;
  for (double& limit : limits) limit = random.next();
  std::sort(limits.begin(), limits.end());
  return tabulate([limits, n](index i) -> index {
    return std::upper_bound(limits.begin(), limits.end() - 1, real(i) / real(n)) - limits.begin();
  });
}

problem algorithm_histogram(index n) {
  return {.size = n,
          .buffers = {input("bins", n, runs_of_bins(n)),
                      result("counts", histogram_bins, constant(std::uint64_t{0}),
                             checksum_share::weighted)},
          .bytes_read = 8 * real(n + histogram_bins),
          .bytes_written = 8 * histogram_bins,
          .flops = real(n),
          .tolerance = 0};
}

}  // namespace

std::vector<kernel> algorithm_kernels() {
  return {{"Algorithm_SCAN", 100, by_size(algorithm_scan)},
          {"Algorithm_REDUCE_SUM", 50, by_size(algorithm_reduce_sum)},
          {"Algorithm_HISTOGRAM", 50, by_size(algorithm_histogram)}};
}

}  // namespace bench
