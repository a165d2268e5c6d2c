// What the Ternary kernels share. They have the sizes of the model BitNet b1.58 2B4T.
#pragma once

#include "bench/kernels/sections.hpp"

#if BENCH_PROBLEM
#include <spanwise/float16.hpp>

#include "src/operations/ternary/reference.hpp"
#elif BENCH_SPANWISE && BENCH_HAS_TERNARY
#include <spanwise/ternary.hpp>
#endif

namespace bench::ternary {

#if BENCH_PROBLEM

namespace reference = spanwise::ternary::reference;
using spanwise::bf16;

/// Below the default size, every extent shrinks in proportion.
inline index shrunk(index extent, index size) {
  return std::max<index>(extent * std::min(size, usual_size) / usual_size, 1);
}

/// The i-th of a sequence of random numbers below `count`, which threads can compute in any order.
inline int scrambled(index i, std::uint64_t seed, unsigned count) {
  std::uint64_t bits = (static_cast<std::uint64_t>(i) + (seed << 40)) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
  return static_cast<int>((bits >> 32) * count >> 32);
}

template <class T>
T activation(index i, std::uint64_t seed) {
  return T(static_cast<float>(scrambled(i, seed, 255) - 127) / 64);
}

template <class T>
buffer random_input(const char* name, index length, std::uint64_t seed) {
  return input(name, length, tabulate([seed](index i) { return activation<T>(i, seed); }));
}

template <class T>
buffer unwritten_output(index length) {
  return output("y", length, constant(T(std::numeric_limits<float>::quiet_NaN())));
}

template <class T>
std::vector<float> floats_of(const dataset& data, const char* name, index first, index count) {
  const T* const values = data.values<T>(name) + first;
  std::vector<float> result(count);
  for (index i = 0; i < count; ++i) result[i] = static_cast<float>(values[i]);
  return result;
}

template <class T>
constexpr double rounding_of = std::is_same_v<T, float> ? 0x1p-23 : 0x1p-7;
template <class T>
constexpr const char* type_name = std::is_same_v<T, float> ? "f32" : "bf16";

/// Adds the first row, the last and some between to `found`. `row(i)` computes one, and `first` is
/// where row 0 starts in the output.
expected_values expect_rows(index rows, index first, const auto& row,
                            expected_values found = {"y", {}}) {
  const index count = std::min<index>(rows, 12);
  for (index sample = 0; sample < count; ++sample) {
    const index i = count == 1 ? 0 : sample * (rows - 1) / (count - 1);
    const std::vector<double> values = row(i);
    found.values.insert(found.values.end(), values.begin(), values.end());
    for (index j = 0; j < std::ssize(values); ++j)
      found.positions.push_back(first + i * std::ssize(values) + j);
  }
  return found;
}

#elif BENCH_SPANWISE && BENCH_HAS_TERNARY

namespace bitnet = sw::ternary;

inline bool is_f32(const workspace& data) {
  return *data.definition().buffers.front().type == typeid(float);
}

#endif

}  // namespace bench::ternary
