#include <algorithm>
#include <cmath>
#include <numeric>

#include <spanwise/launch_teams.hpp>
#include <spanwise/scatter_plan.hpp>

#include "tests/support/thread_counts.hpp"

namespace {

using sw::index_t;

/// Item i adds `addends[3 i + s]` through slot s, except that slot 1 is left out for odd items.
std::vector<double> scattered(const sw::queue& q, const sw::scatter_plan<3>& plan,
                              const std::vector<double>& addends) {
  std::vector<double> sums = varied_values(plan.targets(), 9);
  sw::launch(q, sw::args(sw::read(sw::chunks(addends, 3)), sw::add_into(sums, plan)),
             [](index_t i, auto own, auto& out) {
               for (int slot = 0; slot < 3; ++slot)
                 if (slot != 1 || i % 2 == 0) out.add(slot, own(slot));
             });
  return sums;
}

/// The same from single numbers, for which a plan of offsets runs as a gather.
std::vector<double> gathered(const sw::queue& q, const sw::scatter_plan<3>& plan,
                             const std::vector<double>& addends) {
  std::vector<double> sums = varied_values(plan.targets(), 9);
  const sw::view by_item(addends.data(), plan.items(), 3);
  sw::launch(q,
             sw::args(sw::read(sw::elements(by_item.slice<1>(0))),
                      sw::read(sw::elements(by_item.slice<1>(1))),
                      sw::read(sw::elements(by_item.slice<1>(2))), sw::add_into(sums, plan)),
             [](index_t i, double first, double second, double third, auto& out) {
               out.add(2, third);
               out.add(0, first);
               if (i % 2 == 0) out.add(1, second);
             });
  return sums;
}

std::vector<double> scattered_serially(const std::vector<index_t>& table, index_t targets,
                                       const std::vector<double>& addends) {
  std::vector<double> sums = varied_values(targets, 9);
  for (std::size_t i = 0; i < table.size(); ++i)
    if (i % 3 != 1 || i / 3 % 2 == 0) sums[table[i]] += addends[i];
  return sums;
}

void add_in_fixed_point(const sw::queue& q, const std::vector<double>& addends,
                        std::vector<double>& bins, int fraction_bits) {
  sw::launch(
      q, "deposit",
      sw::args(sw::read(sw::elements(addends)), sw::add_into(bins, sw::fixed_point{fraction_bits})),
      [](index_t i, double addend, auto out) { out.add(i % out.extent(0), addend); });
}

}  // namespace

TEST_CASE("every form of plan gives the serial loop's bits") {
  check_property(
      [] {
        const sw::queue& q = test_queue();
        const index_t items = arbitrary(0, 700), step = arbitrary(1, 3);
        const index_t offsets[] = {arbitrary(0, 9), arbitrary(0, 9), arbitrary(0, 9)};
        const index_t targets = step * items + 10;
        const std::vector<double> addends = varied_values(3 * items, arbitrary(0, 99));
        std::vector<index_t> bases, table, tangled;
        for (index_t i = 0; i < items; ++i) {
          bases.push_back(step * i);
          for (const index_t offset : offsets) {
            table.push_back(step * i + offset);
            tangled.push_back((i * i + offset) % 7);
          }
        }
        const std::vector<double> expected = scattered_serially(table, targets, addends);
        return std::ranges::all_of(std::array{scattered, gathered}, [&](auto add) {
          return add(q, {q, sw::view(tangled.data(), items, 3), targets}, addends) ==
                     scattered_serially(tangled, targets, addends) &&
                 add(q, {q, sw::index_list(q, bases, step * items), offsets, targets}, addends) ==
                     expected &&
                 (step != 1 || add(q, {q, items, offsets, targets}, addends) == expected);
        });
      },
      40);
}

TEST_CASE("a plan that does not fit is refused") {
  const sw::queue& q = test_queue();
  const std::vector<index_t> table{0, 1, 2, 3, 9, 4};
  check_error(sw::errc::invalid_argument, "slot 1 of item 1 leads to 9",
              [&] { sw::scatter_plan<3>(q, sw::view(table.data(), 2, 3), 5); });
  check_error(sw::errc::invalid_argument, "2 columns",
              [&] { sw::scatter_plan<3>(q, sw::view(table.data(), 3, 2), 10); });
  check_error(sw::errc::invalid_argument, "slot 0 of item 0 leads to -1",
              [&] { sw::scatter_plan<3>(q, 4, {-1, 0, 1}, 9); });
  check_error(sw::errc::invalid_argument, "slot 2 of item 4 leads to 10",
              [&] { sw::scatter_plan<3>(q, sw::index_list(q, table, 10), {0, 0, 1}, 10); });
  const sw::scatter_plan<3> plan(q, 4, {0, 1, 2}, 6);
  check_error(sw::errc::invalid_argument, "5 items but the plan of argument 2 has 4",
              [&] { scattered(q, plan, std::vector<double>(15)); });
  std::vector<double> short_target(5);
  check_error(sw::errc::invalid_argument, "5 elements", [&] { sw::add_into(short_target, plan); });
}

TEST_CASE("scatter-add into three bins repeats, with a plan and in fixed point") {
  constexpr index_t n = 1'000'003;
  std::vector<float> values(n), planned(3), fixed(3);
  std::vector<index_t> bins(n);
  std::int64_t units[3] = {};
  for (int i = 0; i < n; ++i) {
    values[i] = (i % 2 == 0 ? 1.0F : -1.0F) / float(1 + i % 1000);
    bins[i] = i % 3;
    planned[i % 3] += values[i];
    units[i % 3] += std::llrint(std::ldexp(double{values[i]}, 40));
  }
  for (int bin = 0; bin < 3; ++bin) fixed[bin] = float(std::ldexp(double(units[bin]), -40));

  const sw::scatter_plan<1> plan(test_queue(), sw::view(bins.data(), n, 1), 3);
  on_every_thread_count([&](const sw::queue& q) {
    for (int run = 0; run < (full_tests() ? 20 : 2); ++run) {
      std::vector<float> first(3), second(3);
      sw::launch(q,
                 sw::args(sw::read(sw::elements(values)), sw::add_into(first, plan),
                          sw::add_into(second, sw::fixed_point{40})),
                 [](index_t i, float value, auto& by_plan, auto by_index) {
                   by_plan.add(0, value);
                   by_index.add(i % 3, value);
                 });
      CHECK(first == planned);
      CHECK(second == fixed);
    }
  });
}

TEST_CASE("fixed point reports what does not fit, whatever the order") {
  const sw::queue& q = test_queue();
  std::vector<double> bin{1};
  add_in_fixed_point(q, {0x1p62, 0x1p62, 0x1p62, -0x1p62, -0x1p62, -0x1p62, 2.4}, bin, 0);
  CHECK(bin[0] == 3);
  check_error(sw::errc::kernel_failure, "deposit: argument 2: the fixed-point sum for element 0",
              [&] { add_in_fixed_point(q, {0x1p62, 0x1p62, 0x1p62, 0x1p62}, bin, 0); });
  check_error(sw::errc::kernel_failure, "deposit: item 1, argument 2",
              [&] { add_in_fixed_point(q, {1, NAN}, bin, 0); });
  check_error(sw::errc::invalid_argument, "fraction_bits is 5000",
              [&] { add_in_fixed_point(q, {1}, bin, 5000); });
  bin[0] = 1;
  add_in_fixed_point(q, {2}, bin, 0);
  CHECK(bin[0] == 3);  // The failures have left nothing behind.
}

TEST_CASE("integer and unordered sums lose no addend, also from a team's phases") {
  const sw::queue& q = test_queue();
  sw::array<unsigned, 2> counts(q, 2, 5);
  sw::array<double> halves(q, 3);
  sw::launch(
      q, sw::args(sw::items(300'000), sw::add_into(counts), sw::add_into(halves, sw::unordered)),
      [](index_t i, auto count, auto half) {
        count.add({i % 2, i % 5}, 1);
        half.add(i % 3, 0.5);
      });
  sw::launch_teams(
      q, sw::threads<30>, sw::args(sw::items(100), sw::add_into(halves, sw::fixed_point{8})),
      [](auto& team, auto, auto target) {
        team.phase(sw::args(target), [](index_t i, auto half) { half.add(i % 3, 0.5); });
      });
  CHECK(to_vector(counts) == std::vector(10, 30'000U));
  CHECK(to_vector(halves) == std::vector(3, 50'500.0));
}

TEST_CASE("an addend outside its target is reported, and harms nothing") {
  const sw::queue& q = test_queue();
  sw::array<double, 2> fields(q, 3, 50);
  sw::array<int> bins(q, 4);
  const auto check_reported = [&](const char* fragment) {
    check_error(sw::errc::kernel_failure, fragment, [&] { q.wait(); });
  };
  const auto middle = fields.whole().slice<0>(1);
  sw::launch(q, sw::args(sw::items(3), sw::add_into(middle, sw::unordered)),
             [](sw::index_t i, auto out) { out.add(25 * i, 1); });
  check_reported("item 2, argument 1: index 50 is out of bounds on axis 0, whose extent is 50");
  sw::launch(q, sw::args(sw::items(1), sw::add_into(fields, sw::fixed_point{20})),
             [](auto, auto out) { out.add({1, -1}, 1); });
  check_reported("index -1 is out of bounds on axis 1");
  sw::launch(q, sw::args(sw::items(10'000), sw::add_into(bins)),
             [](sw::index_t i, auto out) { out.add(i == 7777 ? 4 : i % 4, 1); });
  check_reported("item 7777, argument 1: index 4");
  sw::launch(q, sw::args(sw::items(8), sw::add_into(middle, sw::scatter_plan<2>(q, 8, {0, 1}, 50))),
             [](sw::index_t i, auto& out) { out.add(i == 6 ? 2 : 1, 1); });
  check_reported("item 6, argument 1: index 2");
  CHECK(fields.overwrite_on_host()(0, 49) + fields.read_on_host()(2, 0) == 0);
}

TEST_CASE("fixed point reports addends that are all too small for it") {
  const sw::queue& q = test_queue();
  const auto deposit = [&](double first, double others, int bits) {
    sw::array<double> charge(q, 2);
    sw::launch(q, sw::args(sw::items(1000), sw::add_into(charge, sw::fixed_point{bits})),
               [=](sw::index_t i, auto out) { out.add(i % 2, i == 0 ? first : others); });
    return to_vector(charge)[0];
  };
  for (const double tiny : {1.6e-19, -1.6e-12})
    check_error(sw::errc::kernel_failure, "every addend is below 2^-30",
                [&] { deposit(tiny, tiny, 40); });
  CHECK(deposit(1, 1.6e-19, 40) == 1);  // A tail may be lost beside what matters.
  CHECK(deposit(0x1p-40, 0, 40) == 0x1p-40);
  CHECK(deposit(1.6e-19, 0, 100) == doctest::Approx(1.6e-19).scale(0));
}

TEST_CASE("fixed point loses nothing where neighbouring items add to one element") {
  const auto is_right = [] {
    const index_t count = arbitrary(1, 3000), run = arbitrary(1, 70), huge = arbitrary(2, 99);
    const auto addend = [huge](index_t i) {
      return i % huge == 0 ? (i / huge % 2 == 0 ? 1 : -1) * (index_t{1} << 61) : (i % 7 - 3) << 20;
    };
    std::vector<index_t> exact(count / run + 1);
    std::vector<double> sums(exact.size());
    for (index_t i = 0; i < count; ++i) exact[i / run] += addend(i);
    sw::launch(test_queue(), sw::args(sw::items(count), sw::add_into(sums, sw::fixed_point{0})),
               [=](index_t i, auto out) { out.add(i / run, static_cast<double>(addend(i))); });
    return std::ranges::equal(sums, exact, {}, {},
                              [](index_t sum) { return static_cast<double>(sum); });
  };
  check_property(is_right, 30);
}

TEST_CASE(
    "fixed point loses nothing where items add to adjacent elements, or to one of two targets") {
  const auto is_right = [] {
    const index_t count = arbitrary(1, 3000), size = arbitrary(5, 900), skipped = arbitrary(2, 99);
    const auto deposit = [=](index_t i, const auto& add) {
      for (index_t k = 0; k < (i % skipped == 0 ? 2 : 5); ++k)
        add(k < 4 || i % 2 == 0, (i * i + k) % size, static_cast<double>(i % 11 - k));
    };
    std::vector<double> first(size), second(size), expected[] = {first, second};
    for (index_t i = 0; i < count; ++i)
      deposit(i, [&](bool is_first, index_t at, double x) { expected[is_first ? 0 : 1][at] += x; });
    sw::launch(test_queue(),
               sw::args(sw::items(count), sw::add_into(first, sw::fixed_point{30}),
                        sw::add_into(second, sw::fixed_point{3})),
               [deposit](index_t i, auto one, auto other) {
                 deposit(i, [&](bool is_first, index_t at, double x) {
                   (is_first ? one : other).add(at, x);
                 });
               });
    return first == expected[0] && second == expected[1];
  };
  check_property(is_right, 30);
}
