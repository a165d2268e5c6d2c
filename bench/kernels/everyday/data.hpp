// What the problems of the group Everyday share.
#pragma once

#include "bench/kernels/sections.hpp"

#if BENCH_PROBLEM

namespace bench {

/// Multiples of 1/8, whose sums are exact in any order.
template <class T = double>
filler<T> small_numbers(std::uint64_t seed) {
  return tabulate([=](index i) { return T(static_cast<float>(random_bits(seed, i) % 800) / 8); });
}

/// The bounds of runs that have about `size` elements in all. A skewed set is mostly of 5 to 12,
/// with a tail up to 200,000. Any other label is the length of every run.
inline std::vector<int> run_offsets(const std::string& label, index size) {
  std::vector<int> offsets{0};
  while (offsets.back() < std::min<index>(size, INT_MAX / 2)) {
    const double tail = 5 * std::pow(1 - random_fraction(7, std::ssize(offsets)), -0.9);
    offsets.push_back(offsets.back() + (label == "skewed"
                                            ? static_cast<int>(std::min({tail, 2e5, real(size)}))
                                            : std::stoi(label)));
  }
  return offsets;
}

}  // namespace bench

#endif
