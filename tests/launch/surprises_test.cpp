// Temporaries, narrow positions and exceptions: what C++ lets a hurried caller write.
#include <spanwise/copy.hpp>
#include <spanwise/fuse.hpp>
#include <spanwise/item_resources.hpp>
#include <spanwise/launch_teams.hpp>
#include <spanwise/members.hpp>
#include <spanwise/reduce.hpp>

#include "tests/support/testing.hpp"

namespace {

struct table {
  std::vector<double> weights, unused;
};

std::vector<double> hundred(double value) { return std::vector<double>(100, value); }

}  // namespace

SPANWISE_MEMBERS(table, weights, unused);

TEST_CASE("a temporary lives as long as the kernel that was given it") {
  const sw::queue& q = test_queue();
  sw::array<double> out(q, 100);
  const auto kept = sw::kernel(
      sw::args(sw::overwrite(sw::elements(out)), sw::read(hundred(1)),
               sw::read(sw::elements(hundred(2))), sw::read(table{hundred(4), {}}),
               sw::read(sw::only<&table::weights>(table{hundred(8), {}})),
               sw::failure(std::string(40, 'x'))),
      [](sw::index_t i, double& x, auto whole, double own, auto first, auto second, auto fail) {
        x = whole(i) + own + first.weights(i) + second.weights(i);
        if (x != 15) fail();
      });
  const std::vector<std::vector<double>> in_their_place(8, hundred(-100));
  sw::launch(q, kept);
  CHECK(to_vector(out) == hundred(15));
}

TEST_CASE("a position's type must count the items") {
  const sw::queue& q = test_queue();
  sw::index_t total = 0;
  const auto add_positions = [&](sw::index_t count) {
    sw::launch(q, sw::args(sw::items(count), sw::reduce(sw::sum, total)),
               [](short i, auto sum) { sum += i; });
  };
  add_positions(32768);
  CHECK(total == 32767 * 16384);
  check_error(sw::errc::overflow, "32769 positions", [&] { add_positions(32769); });

  const auto many = sw::args(sw::items(3'000'000'000));
  check_error(sw::errc::overflow, "counts only 2147483648",
              [&] { sw::launch(q, many, [](int) {}); });
  check_error(sw::errc::overflow, "counts only 16777216", [&] {
    sw::launch(q, sw::fuse(sw::kernel(many, [](auto) {}), sw::kernel(many, [](float) {})));
  });
  check_error(sw::errc::overflow, "counts only 2147483648",
              [&] { sw::launch_teams(q, sw::threads<1>, many, [](auto&, const int&) {}); });
  sw::launch_teams(q, sw::threads<32>, sw::args(sw::items(1)), [](auto& team, auto) {
    team.phase(sw::args(sw::items(300)), [](unsigned char) {});
  });
  check_error(sw::errc::kernel_failure, "a phase has 300 items", [&] { q.wait(); });
}

#if !SPANWISE_TARGET_NVIDIA && !SPANWISE_TARGET_AMD  // A GPU cannot throw.
TEST_CASE("what a body throws reaches the caller, and the queue goes on") {
  const sw::queue& q = test_queue();
  sw::index_t total = 0;
  const auto count_up_to = [&](sw::index_t first_bad) {
    sw::launch(q, sw::args(sw::items(100'000), sw::reduce(sw::sum, total)),
               [=](sw::index_t i, auto sum) {
                 if (i >= first_bad) throw i;
                 sum += 1;
               });
  };
  for (const sw::index_t first_bad : {10, 99'999}) {
    sw::index_t thrown = -1;
    try {
      count_up_to(first_bad);
    } catch (sw::index_t item) {
      thrown = item;
    }
    CHECK(thrown == first_bad);
  }
  count_up_to(100'000);
  CHECK(total == 100'000);
}
#endif
