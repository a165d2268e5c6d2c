#include <algorithm>
#include <cmath>

#include <spanwise/launch.hpp>
#include <spanwise/random.hpp>

#include "tests/support/testing.hpp"

namespace random_test {

using sw::index_t;
using block = std::array<std::uint32_t, 4>;

TEST_CASE("Philox gives the known answers that Random123 publishes") {
  std::vector<block> blocks{
      {0, 0, 0, 0}, {~0U, ~0U, ~0U, ~0U}, {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}};
  const std::vector<std::array<std::uint32_t, 2>> keys{
      {0, 0}, {~0U, ~0U}, {0xa4093822, 0x299f31d0}};
  sw::launch(test_queue(), sw::args(sw::update(sw::elements(blocks)), sw::read(sw::elements(keys))),
             [](index_t, block& counter, auto key) { counter = sw::philox(counter, key); });
  CHECK(blocks == std::vector<block>{{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
                                     {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
                                     {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}});
}

TEST_CASE("a stream is Philox at the documented counters") {
  sw::random_stream random(0x1111'2222'3333'4444, 0x5555'6666'7777'8888, 9);
  const auto expected = [](std::uint32_t number) {
    return sw::philox({number, 9, 0x7777'8888, 0x5555'6666}, {0x3333'4444, 0x1111'2222});
  };
  for (std::uint32_t word = 0; word < 7; ++word)
    CHECK(random.bits32() == expected(word / 4)[word % 4]);
  CHECK(random.bits64() == (std::uint64_t{expected(2)[0]} << 32 | expected(1)[3]));
  CHECK(random.uniform<float>() == ((expected(2)[1] >> 9) + 0.5) * 0x1p-23);
  const std::uint64_t last = std::uint64_t{expected(2)[3]} << 32 | expected(2)[2];
  CHECK(random.uniform() == (static_cast<double>(last >> 12) + 0.5) * 0x1p-52);
}

/// Kolmogorov and Smirnov's statistic. True samples exceed 1.95 once in a thousand times.
double distance_from(double (*distribution)(double), std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  const auto n = static_cast<double>(samples.size());
  double rank = 0.5, furthest = 0;
  for (const double sample : samples) {
    furthest = std::max(furthest, std::abs(distribution(sample) - rank / n));
    rank += 1;
  }
  return furthest * std::sqrt(n);
}

template <class T>
std::array<T, 4> draws(index_t item) {
  sw::random_stream random(2024, item, 3);
  const T uniform = random.uniform<T>();
  const std::array<T, 2> pair = random.normal_pair<T>();
  return {uniform, pair[0], pair[1], random.normal<T>()};
}

TEST_CASE_TEMPLATE("draws have their distributions, and the host's bits", T, float, double) {
  std::vector<std::array<T, 4>> all(full_tests() ? 5'000'000 : 100'000), on_host;
  sw::launch(test_queue(), sw::args(sw::overwrite(sw::elements(all))),
             [](index_t item, std::array<T, 4>& own) { own = draws<T>(item); });
  on_host.reserve(all.size());
  for (index_t item = 0; item < std::ssize(all); ++item) on_host.push_back(draws<T>(item));
  CHECK(all == on_host);

  // A sum of independent normal values is normal, so these also test for correlations.
  const auto mixed = [&](std::array<double, 4> weights) {
    std::vector<double> samples(all.size());
    for (std::size_t i = 0; i < all.size(); ++i)
      for (int draw = 0; draw < 4; ++draw) samples[i] += weights[draw] * all[i][draw];
    return samples;
  };
  const auto normal = [](double x) { return std::erfc(-x / std::sqrt(2.0)) / 2; };
  CHECK(distance_from([](double x) { return x; }, mixed({1, 0, 0, 0})) < 1.95);
  CHECK(distance_from(normal, mixed({0, 1, 0, 0})) < 1.95);
  CHECK(distance_from(normal, mixed({0, 0, 1, 0})) < 1.95);
  CHECK(distance_from(normal, mixed({0, 0.6, 0.8, 0})) < 1.95);
  CHECK(distance_from(normal, mixed({0, 0.6, 0, -0.8})) < 1.95);
  CHECK(distance_from(normal, mixed({0, 1.05, 0, 0})) > 1.95);
}

}  // namespace random_test
