#include <algorithm>
#include <numeric>

#include <spanwise/scan.hpp>

#include "tests/support/thread_counts.hpp"

namespace {

using sw::index_t;

/// The order in docs/reference/numerics.md, as a plain loop.
std::vector<double> documented_inclusive_scan(std::vector<double> values) {
  const std::size_t n = values.size();
  values.resize((n + 4095) / 4096 * 4096);
  double before_tile = 0;
  for (double* tile = values.data(); tile != values.data() + values.size(); tile += 4096) {
    double before_group = 0;
    for (double* group = tile; group != tile + 4096; group += 512) {
      std::array<double, 32> lanes{};
      for (int i = 0; i < 512; ++i) lanes[i / 16] += group[i];
      for (int distance = 1; distance < 32; distance *= 2)
        for (int lane = 31; lane >= distance; --lane) lanes[lane] += lanes[lane - distance];
      for (int lane = 0; lane < 32; ++lane) {
        double running = before_tile + (before_group + (lane == 0 ? 0 : lanes[lane - 1]));
        for (int i = 16 * lane; i < 16 * lane + 16; ++i) group[i] = running += group[i];
      }
      before_group += lanes[31];
    }
    before_tile += before_group;
  }
  values.resize(n);
  return values;
}

}  // namespace

TEST_CASE("a floating-point scan has the documented order, for any thread count") {
  for (const index_t n : {1, 17, 4095, 4096, 4097, full_tests() ? 20'000'003 : 1'200'011}) {
    const std::vector<double> values = varied_values(n, 4);
    const std::vector<double> expected = documented_inclusive_scan(values);
    on_every_thread_count([&](const sw::queue& q) {
      std::vector<double> out(values.size());
      sw::inclusive_scan(q, values, out);
      CHECK(out == expected);
    });
  }
}

TEST_CASE("exclusive scans in place, with their totals") {
  const sw::queue& q = test_queue();
  std::vector small{2.0, 7.0, 1.0, 8.0};
  double total = -1;
  sw::exclusive_scan(q, small, small, sw::sum, total);
  CHECK(small == std::vector{0.0, 2.0, 9.0, 10.0});
  CHECK(total == 18);

  std::vector<double> none;
  sw::exclusive_scan(q, none, none, sw::sum, total);
  CHECK(total == 0);

  auto ones = sw::to_array(q, std::vector<double>(1'000'003, 1));
  sw::array<double> on_device(q, 1);
  sw::exclusive_scan(q, ones, ones, sw::sum, on_device);
  std::vector<double> expected(1'000'003);
  std::iota(expected.begin(), expected.end(), 0);
  CHECK(to_vector(ones) == expected);
  CHECK(to_vector(on_device)[0] == 1'000'003);
}

TEST_CASE("a scan's operator need not commute") {
  struct affine {
    unsigned scale, shift, steps;
    bool operator==(const affine&) const = default;
  };
  const auto then = [](affine f, affine g) {
    return affine{f.scale * g.scale, f.shift * g.scale + g.shift, f.steps + g.steps};
  };
  check_property(
      [&] {
        std::vector<affine> maps(static_cast<std::size_t>(arbitrary(0, 20'000)));
        auto next = static_cast<unsigned>(arbitrary(0, 1 << 30));
        for (affine& map : maps) map = {(next = next * 69069 + 1) | 1, next >> 7, 1};
        std::vector<affine> out(maps.size()), expected(maps.size());
        std::inclusive_scan(maps.begin(), maps.end(), expected.begin(), then);
        sw::inclusive_scan(test_queue(), maps, out, sw::combine_with(then, affine{1, 0, 0}));
        return out == expected;
      },
      30);
}

TEST_CASE("compaction is stable, and leaves the rest of its output") {
  check_property(
      [] {
        const std::vector<double> values = varied_values(arbitrary(0, 20'000), arbitrary(0, 99));
        const auto keeps = [limit = double(arbitrary(-130, 130))](double x) { return x < limit; };
        std::vector<double> kept(values.size(), 7), expected = kept;
        std::vector<int> indices(values.size(), -1), expected_indices = indices;
        index_t expected_count = 0, count = -1, index_count = -1;
        for (int i = 0; i < std::ssize(values); ++i) {
          if (!keeps(values[i])) continue;
          expected[expected_count] = values[i];
          expected_indices[expected_count++] = i;
        }
        sw::copy_if(test_queue(), values, kept, count, keeps);
        sw::indices_if(test_queue(), values, indices, index_count, keeps);
        return kept == expected && indices == expected_indices && count == expected_count &&
               index_count == expected_count;
      },
      30);
}

TEST_CASE("a scan refuses unequal or partly overlapping ranges") {
  const sw::queue& q = test_queue();
  sw::array<double> x(q, 10);
  check_error(sw::errc::invalid_argument, "10 elements but the output has 9",
              [&] { sw::inclusive_scan(q, x, x.part({0, 9})); });
  check_error(sw::errc::overlap, "overlaps the input",
              [&] { sw::inclusive_scan(q, x.part({0, 9}), x.part({1, 10})); });

  const std::vector<double> values(200);
  const auto first_indices = [&](index_t room) {
    std::vector<signed char> out(static_cast<std::size_t>(room));
    index_t count = 0;
    sw::indices_if(q, values, out, count, [](double) { return true; });
  };
  check_error(sw::errc::invalid_argument, "room for only 5", [&] { first_indices(5); });
  check_error(sw::errc::overflow, "the index 199", [&] { first_indices(200); });
}
