// Every ternary kernel as plain loops over one row, for the tests and the benchmark to compare
// with. It shares no code with the kernels. Real sums are in double; all else has the kernels'
// bits.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace spanwise::ternary::reference {

using reals = std::span<const float>;

struct quantised {
  std::vector<std::int8_t> levels;
  float scale;
};

inline std::vector<std::int8_t> rounded(reals values, float factor, float limit) {
  std::vector<std::int8_t> levels(values.size());
  for (std::size_t j = 0; j < values.size(); ++j)
    levels[j] = static_cast<std::int8_t>(std::clamp(std::rint(values[j] * factor), -limit, limit));
  return levels;
}

inline float largest_magnitude(reals values) {
  float largest = 0;
  for (const float value : values) largest = std::max(largest, std::fabs(value));
  return largest;
}

inline quantised quantise_weights(reals master) {
  double total = 0;
  for (const float value : master) total += std::fabs(value);
  const double mean = master.empty() ? 0 : total / static_cast<double>(master.size());
  const float scale = std::max(static_cast<float>(mean), 1e-5F);
  return {rounded(master, 1 / scale, 1), scale};
}

inline quantised quantise_activations(reals row) {
  const float scale = 127 / std::max(largest_magnitude(row), 1e-5F);
  return {rounded(row, scale, 127), scale};
}

/// One output, from a token and a row of weights.
inline float linear(const quantised& token, const std::int8_t* weights, float weight_scale) {
  std::int64_t total = 0;
  for (std::size_t j = 0; j < token.levels.size(); ++j)
    total += std::int64_t{token.levels[j]} * weights[j];
  return static_cast<float>(total) / token.scale * weight_scale;
}

inline double dot(reals left, reals right) {
  double total = 0;
  for (std::size_t j = 0; j < left.size(); ++j) total += double{left[j]} * right[j];
  return total;
}

inline std::vector<double> rms_norm(reals row, reals gamma, float epsilon) {
  const double rms = std::sqrt(dot(row, row) / static_cast<double>(row.size()) + epsilon);
  std::vector<double> result(row.size());
  for (std::size_t j = 0; j < row.size(); ++j) result[j] = double{row[j]} * gamma[j] / rms;
  return result;
}

/// One query. `offsets` has what is added to each key's score, and -infinity for a hidden key.
inline std::vector<double> attention(reals query, const std::function<reals(std::size_t)>& key,
                                     const std::function<reals(std::size_t)>& value, reals offsets,
                                     double scale) {
  std::vector<double> scores(offsets.begin(), offsets.end()), result(query.size());
  double largest = -HUGE_VAL, total = 0;
  for (std::size_t j = 0; j < scores.size(); ++j) {
    if (offsets[j] != -HUGE_VALF) scores[j] += scale * dot(query, key(j));
    largest = std::max(largest, scores[j]);
  }
  for (std::size_t j = 0; j < scores.size(); ++j) {
    if (offsets[j] == -HUGE_VALF) continue;
    const double weight = std::exp(scores[j] - largest);
    const reals own = value(j);
    total += weight;
    for (std::size_t i = 0; i < result.size(); ++i) result[i] += weight * own[i];
  }
  for (double& sum : result) sum = total == 0 ? 0 : sum / total;
  return result;
}

namespace bitnet_rs {

struct format {
  std::array<float, 4> levels;
  std::size_t block;
};

inline constexpr format i2s{{0, 1, 0, -1}, 32}, tl1{{-1, -0.33F, 0.33F, 1}, 64},
    tl2{{-1.2F, -0.4F, 0.4F, 1.2F}, 128}, qk256{{-2, -1, 1, 2}, 256};

struct packed_row {
  std::vector<std::uint8_t> bytes;
  std::vector<float> scales;
};

inline packed_row quantise(const format& type, reals values) {
  packed_row result{std::vector<std::uint8_t>((values.size() + 3) / 4), {}};
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i % type.block == 0) {
      const float largest =
          largest_magnitude(values.subspan(i, std::min(type.block, values.size() - i)));
      result.scales.push_back(largest > 1e-8F ? largest / 1.5F : 1);
    }
    const float scaled = values[i] / result.scales.back();
    const auto nearer = [=](float a, float b) {
      return std::fabs(scaled - a) < std::fabs(scaled - b);
    };
    auto code = std::ranges::min_element(type.levels, nearer) - type.levels.begin();
    if (type.levels == i2s.levels) code = scaled > 0.5F ? 1 : scaled < -0.5F ? 3 : 0;
    result.bytes[i / 4] |= static_cast<std::uint8_t>(code << i % 4 * 2);
  }
  return result;
}

/// With `dot`, this also gives the products of packed rows.
inline std::vector<float> dequantise(const format& type, const std::uint8_t* bytes,
                                     const float* scales, std::size_t count) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i)
    values[i] = type.levels[bytes[i / 4] >> i % 4 * 2 & 3] * scales[i / type.block];
  return values;
}

/// Column j of one row's product with a matrix of n columns.
inline float matmul_i2s(std::span<const std::int8_t> row, const std::uint8_t* b, std::size_t n,
                        std::size_t j) {
  std::int64_t total = 0;
  for (std::size_t l = 0; l < row.size(); ++l) total += std::int64_t{row[l]} * b[l * n + j];
  return static_cast<float>(total);
}

}  // namespace bitnet_rs
}  // namespace spanwise::ternary::reference
