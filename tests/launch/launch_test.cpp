#include <spanwise/launch.hpp>
#include <spanwise/lists.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/support/testing.hpp"

namespace {

using sw::index_t;

template <class T>
bool all_equal(const std::vector<T>& values, T expected) {
  return std::ranges::all_of(values, [=](T value) { return value == expected; });
}

void add_one(const auto& part) {
  sw::launch(test_queue(), sw::args(sw::update(sw::elements(part))), [](auto, int& x) { x += 1; });
}

}  // namespace

TEST_CASE("an elementwise kernel matches a plain loop") {
  const sw::queue& q = test_queue();
  for (const index_t n : {0, 1, 255, 256, 257, 100'003}) {
    const std::vector<double> x = varied_values(n, 1), y = varied_values(n, 2);
    std::vector<double> expected(x.size());
    for (std::size_t i = 0; i < x.size(); ++i) expected[i] = x[i] + 0.3 * y[i] + double(i);

    sw::array<double> out(q, n);
    const auto on_device = sw::to_array(q, x);
    sw::launch(
        q,
        sw::args(sw::overwrite(sw::elements(out)), sw::read(sw::elements(on_device)), sw::read(y)),
        [scale = 0.3](index_t i, double& result, double first, auto second) {
          result = first + scale * second(i) + double(i);
        });
    CHECK(to_vector(out) == expected);
  }
}

TEST_CASE("no item is dropped at a grid limit") {
  const sw::queue& q = test_queue();
  for (const sw::point<2> shape : {sw::point{2, 131'072}, sw::point{131'072, 2}}) {
    sw::array<int, 2> values(q, shape);
    add_one(values.whole());
    CHECK(all_equal(to_vector(values), 1));
  }
  sw::array<int> seven(q, 7);
  sw::launch(q, sw::args(sw::update(sw::strided(seven, 16))), [](auto, auto chunk) {
    for (index_t i = 0; i < chunk.size(); ++i) chunk(i) += 1;
  });
  CHECK(all_equal(to_vector(seven), 1));
}

TEST_CASE("indices pass 2^31") {
  if (!large_tests()) return skip_because("it needs 2 GiB; run scripts/test --full");
  sw::array<unsigned char> bytes(test_queue(), (index_t{1} << 31) + 5);
  sw::launch(test_queue(), sw::args(sw::overwrite(sw::elements(bytes))),
             [](index_t i, unsigned char& out) { out = static_cast<unsigned char>(i % 251); });
  CHECK(bytes.read_on_host()(bytes.size() - 1) == 191);
}

TEST_CASE("outputs of different ranks and layouts pair up") {
  const sw::queue& q = test_queue();
  sw::array<index_t, 2> right(q, 3, 5);
  sw::array<index_t, 2, sw::layout_left> left(q, 3, 5);
  sw::array<index_t> pairs(q, 30);
  sw::launch(q,
             sw::args(sw::overwrite(sw::elements(right)), sw::overwrite(sw::elements(left)),
                      sw::overwrite(sw::chunks(pairs, 2))),
             [](auto at, index_t& first, index_t& second, auto pair) {
               first = second = 10 * at[0] + at[1];
               pair(0) = at[0];
               pair(1) = at[1];
             });
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 5; ++j) {
      CHECK(right.read_on_host()(i, j) == 10 * i + j);
      CHECK(left.read_on_host()(i, j) == 10 * i + j);
      CHECK(pairs.read_on_host()(2 * (5 * i + j)) == i);
      CHECK(pairs.read_on_host()(2 * (5 * i + j) + 1) == j);
    }
  }
}

TEST_CASE("splits that disagree are refused, and nothing is written") {
  const sw::queue& q = test_queue();
  sw::array<int, 2> wide(q, 2, 3), tall(q, 3, 2);
  const auto copy = [&](const auto& from) {
    sw::launch(q, "copy", sw::args(sw::overwrite(sw::elements(wide)), sw::read(sw::elements(from))),
               [](auto, int& out, int in) { out = in + 1; });
  };
  check_error(sw::errc::invalid_argument,
              "copy: argument 1 has 2 x 3 items but argument 2 has 3 x 2", [&] { copy(tall); });
  check_error(sw::errc::invalid_argument, "argument 2 has 5 items",
              [&] { copy(tall.whole().flat().part({0, 5})); });
  CHECK(all_equal(to_vector(wide), 0));
}

TEST_CASE("an output may overlap no other argument") {
  const sw::queue& q = test_queue();
  std::vector<int> host(8);
  std::iota(host.begin(), host.end(), 0);
  auto x = sw::to_array(q, host);
  using part = sw::part_of<int, 1, sw::layout_stride>;
  const auto copy = [&](const part& to, const part& from) {
    sw::launch(q, sw::args(sw::overwrite(sw::elements(to)), sw::read(sw::elements(from))),
               [](auto, int& out, int in) { out = in; });
  };
  check_error(sw::errc::overlap, "overlaps argument 2 (extents 4; strides 1), which is read",
              [&] { copy(x.part({0, 4}), x.part({3, 7})); });
  check_error(sw::errc::overlap,
              "kernel at launch_test.cpp:", [&] { copy(sw::as_part(host), sw::as_part(host)); });
  check_error(sw::errc::overlap, "overlaps itself", [&] {
    copy(sw::as_part(sw::view<int, 1, sw::layout_stride>(host.data(), 8, 0)), x.whole());
  });
  check_error(sw::errc::overlap, "which is written too", [&] {
    sw::launch(q, sw::args(sw::update(sw::elements(x)), sw::update(sw::elements(x))),
               [](auto, int& first, int& second) { first = second = -1; });
  });
  CHECK(to_vector(x) == host);

  copy(x.whole().every(2), x.part({1, 8}).every(2));
  CHECK(to_vector(x) == std::vector{1, 1, 3, 3, 5, 5, 7, 7});
}

TEST_CASE("bad sizes are refused with their values") {
  const sw::queue& q = test_queue();
  int one = 0;
  sw::array<int> x(q, 4);
  constexpr index_t huge = index_t{1} << 40;
  check_error(sw::errc::invalid_argument, "is 0; it must be positive", [&] { sw::chunks(x, 0); });
  check_error(sw::errc::invalid_argument, "overflow", [&] { sw::strided(x, huge, huge); });
  check_error(sw::errc::invalid_argument, "-3", [&] { add_one(sw::view(&one, -3)); });
  check_error(sw::errc::overflow, "1099511627776 x 1099511627776",
              [&] { add_one(sw::view(&one, huge, huge)); });
  check_error(sw::errc::overflow, "overflows",
              [&] { add_one(sw::view<int, 1, sw::layout_stride>(&one, huge, huge)); });
  check_error(sw::errc::invalid_argument, "negative stride",
              [&] { add_one(sw::view<int, 1, sw::layout_stride>(&one, 2, -1)); });
  check_error(sw::errc::invalid_argument, "null", [&] { add_one(sw::view<int>(nullptr, 2)); });
  // A cut could otherwise turn such a shape into a valid one.
  check_error(sw::errc::invalid_argument, "-2 x -3",
              [&] { sw::as_part(sw::view(&one, -2, -3)).flat(); });
  check_error(sw::errc::overflow, "2^59", [&] { sw::array<int, 3>(q, 0, huge, 1 << 20); });
  check_error(sw::errc::overflow, "picked", [&] {
    sw::picked(sw::strided(x.whole().reshaped(2, 2), {huge, huge}),
               sw::index_list(q, std::vector{0}, 1));
  });
}

TEST_CASE("an array of another device is refused") {
  if (test_queue().device().kind == sw::backend::cpu) return skip_because("it needs two devices");
  sw::array<int> on_cpu(sw::queue(sw::backend::cpu), 4);
  check_error(sw::errc::wrong_device, "belongs to the CPU", [&] { add_one(on_cpu.whole()); });
}

TEST_CASE("arithmetic is correctly rounded, uncontracted and keeps subnormals") {
  const sw::queue& q = test_queue();
  const std::vector<double> values = varied_values(10'000);
  const auto formulas = [](double x) {
    const auto y = static_cast<float>(x < 0 ? -x : x);
    return std::array<double, 6>{std::sqrt(y),  1.0F / y,    y * y + 0.1F,
                                 y * 0x1p-130F, x * x + 0.1, std::sqrt(x * x) / 3};
  };
  sw::array<std::array<double, 6>> results(q, values.size());
  sw::launch(q, sw::args(sw::overwrite(sw::elements(results)), sw::read(sw::elements(values))),
             [formulas](auto, auto& out, double x) { out = formulas(x); });
  CHECK(std::ranges::equal(to_vector(results), values, {}, {}, formulas));
}
