#include "bench/suite/fill.hpp"

#include <algorithm>

namespace bench {
namespace {

constexpr std::uint64_t rand_max = 2147483647;

}  // namespace

uniform_sequence::uniform_sequence() {
  std::uint64_t value = 4793;
  for (std::uint32_t& word : state_) {
    word = static_cast<std::uint32_t>(value);
    value = value * 16807 % rand_max;
  }
  for (int discarded = 0; discarded < 310; ++discarded) next();
}

double uniform_sequence::next() {
  const std::uint32_t word = state_[front_] += state_[rear_];
  if (++front_ == state_.size()) front_ = 0;
  if (++rear_ == state_.size()) rear_ = 0;
  return static_cast<double>(word >> 1) / rand_max;
}

filler<double> ramp(double factor) {
  return tabulate([factor](index i) { return factor * (real(i) + 1.1) / (real(i) + 1.12345); });
}

filler<double> ramp_with_random_signs(double factor) {
  return [factor](std::span<double> values) {
    ramp(factor)(values);
    uniform_sequence random;
    for (double& value : values) value *= random.next() < 0.5 ? -1 : 1;
  };
}

filler<double> uniform() {
  return [](std::span<double> values) {
    uniform_sequence random;
    for (double& value : values) value = random.next();
  };
}

filler<int> random_ints() {
  return [](std::span<int> values) {
    uniform_sequence random;
    for (int& value : values) value = random.next() < 0.5 ? -1 : 1;
    const index length = std::ssize(values);
    for (const int extreme : {-58, 19}) {
      values[std::min(static_cast<index>(real(length) * random.next()), length - 1)] = extreme;
    }
  };
}

}  // namespace bench
