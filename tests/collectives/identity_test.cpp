#include <spanwise/launch_teams.hpp>
#include <spanwise/reduce.hpp>
#include <spanwise/scan.hpp>

#include "tests/support/testing.hpp"

namespace {

struct unset_pair {
  double x, y;
  unset_pair() {}  // As in most vector classes.
  unset_pair(double first, double second) : x(first), y(second) {}
  friend unset_pair operator+(const unset_pair& a, const unset_pair& b) {
    return {a.x + b.x, a.y + b.y};
  }
};

struct weighted {
  double weight = 1;
  char unused = 0;
  friend constexpr weighted operator+(const weighted& a, const weighted& b) {
    return {a.weight + b.weight};
  }
};

}  // namespace

template <>
inline constexpr bool sw::is_pointer_free<unset_pair> = true;

TEST_CASE("a sum starts from zero whatever the default constructor leaves") {
  const sw::queue& q = test_queue();
  std::vector<unset_pair> values(5001, {1, 2}), running = values, of_team(1, {9, 9});
  unset_pair total(9, 9);
  sw::launch(q, sw::args(sw::read(sw::elements(values)), sw::reduce(sw::sum, total)),
             [](auto, unset_pair one, auto sum) { sum += one; });
  CHECK(total.y == 10002);
  sw::exclusive_scan(q, values, running);
  CHECK(running[0].x == 0);
  CHECK(running.back().y == 10000);
  sw::launch_teams(q, sw::threads<33>,
                   sw::args(sw::overwrite(sw::elements(of_team)), sw::per_thread<unset_pair>()),
                   [](auto& team, auto, auto out, auto own) {
                     team.phase(sw::args(sw::update(own)),
                                [](auto, unset_pair& one) { one.x += 1; });
                     const unset_pair all = team.sum(own);
                     team.phase(sw::args(sw::overwrite(sw::elements(out))),
                                [x = all.x, y = all.y](auto, unset_pair& one) { one = {x, y}; });
                   });
  CHECK(of_team[0].x == 33);
  CHECK(of_team[0].y == 0);
}

TEST_CASE("a starting value is refused as an identity, unless repeating it does no harm") {
  const auto add = [](auto a, auto b) { return a + b; };
  check_error(sw::errc::invalid_argument, "combine_with: the identity 100 changes",
              [&] { sw::combine_with(add, 100); });
  check_error(sw::errc::invalid_argument, "the identity -1",
              [] { sw::combine_with([](int a, int b) { return a * b; }, -1); });
  weighted total;
  check_error(sw::errc::invalid_argument, "default constructor",
              [&] { sw::reduce(sw::sum, total); });
  sw::launch(test_queue(),
             sw::args(sw::items(1000), sw::reduce(sw::combine_with(add, weighted{0}), total)),
             [](auto, auto sum) { sum.add(weighted{}); });
  CHECK(total.weight == 1000);

  int highest = 0;
  sw::launch(test_queue(),
             sw::args(sw::items(1000),
                      sw::reduce(sw::combine_with([](int a, int b) { return a < b ? b : a; }, 5000),
                                 highest)),
             [](int i, auto most) { most.add(i); });
  CHECK(highest == 5000);
}
