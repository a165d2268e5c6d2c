// Initial values for a problem's buffers.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "bench/suite/problem.hpp"

namespace bench {

/// Element i is `value(i)`.
template <class Value>
auto tabulate(const Value& value) -> filler<decltype(value(index{}))> {
  return [value](auto values) {
    const index count = std::ssize(values);
#pragma omp parallel for if (count > (1 << 14))
    for (index i = 0; i < count; ++i) values[i] = value(i);
  };
}

template <class T>
filler<T> constant(T value) {
  return tabulate([value](index) { return value; });
}

/// SplitMix64's i-th value, which threads can compute in any order.
constexpr std::uint64_t random_bits(std::uint64_t seed, index i) {
  std::uint64_t bits = seed + (static_cast<std::uint64_t>(i) + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

/// The same, scaled to [0, 1).
constexpr double random_fraction(std::uint64_t seed, index i) {
  return static_cast<double>(random_bits(seed, i) >> 32) * 0x1p-32;
}

/// The values of glibc's `rand()` after `srand(4793)`, scaled to [0, 1]. RAJAPerf's checksums rest
/// on them, so they are computed here and do not depend on the C library.
class uniform_sequence {
 public:
  uniform_sequence();
  double next();

 private:
  std::array<std::uint32_t, 31> state_{};
  std::size_t front_ = 3, rear_ = 0;
};

/// RAJAPerf's usual data, which rise very slowly towards `factor`.
filler<double> ramp(double factor);
filler<double> ramp_with_random_signs(double factor);
filler<double> uniform();

/// −1 or 1 at random, except for one −58 and one 19.
filler<int> random_ints();

}  // namespace bench
