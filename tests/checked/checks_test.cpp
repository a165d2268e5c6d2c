// Built with SPANWISE_CHECKED=1 whatever the library's own setting.
#include <spanwise/spanwise.hpp>

#include "tests/support/testing.hpp"

namespace {

using sw::index_t;

void check_fault(const std::string& fragment) {
  check_error(sw::errc::kernel_failure, fragment, [] { test_queue().wait(); });
}

}  // namespace

TEST_CASE("an index out of bounds is reported, and harms nothing else") {
  const sw::queue& q = test_queue();
  sw::array<int> out(q, 12), empty(q, 0);
  const sw::array<int, 2> in(q, 3, 5);
  sw::launch(q, "shift", sw::args(sw::update(sw::elements(out.part({0, 5}))), sw::read(in)),
             [](index_t i, int& value, auto all) { value = all(2, i + 1); });
  check_fault("shift: item 4, argument 2: index 5 is out of bounds on axis 1, whose extent is 5");

  sw::launch(q, "spill", sw::args(sw::update(sw::chunks(out, 4))), [](index_t item, auto chunk) {
    if (item == 1) chunk(4) = 9;
  });
  check_fault("spill: item 1, argument 1: index 4");
  CHECK(out.overwrite_on_host()(8) == 0);

  sw::launch(q, "nothing", sw::args(sw::update(sw::strided(empty, 1))),
             [](auto, auto chunk) { chunk(0) = 1; });
  check_fault("index 0 is out of bounds on axis 0, whose extent is 0");

  check_error(sw::errc::invalid_argument, "index -1", [&] { out.read_on_host()(-1); });
}

TEST_CASE("a team's bad cut is reported") {
  sw::launch_teams(test_queue(), "stage", sw::threads<4>,
                   sw::args(sw::items(1), sw::scratch<double, 8>()),
                   [](auto& team, auto, auto shared) {
                     team.phase(sw::args(sw::overwrite(sw::elements(shared.part({0, 9})))),
                                [](auto, double& value) { value = 1; });
                   });
  check_fault("stage: item 0, argument 1: a range on axis 0 has the bound 9");
}

TEST_CASE("a user's splitter must be disjoint and in bounds") {
  struct windows {
    index_t step, width;
    index_t count() const { return 3; }
    auto chunk(sw::view<int> whole, index_t item) const {
      return whole.part({item * step, item * step + width});
    }
  };
  sw::array<int> out(test_queue(), 12);
  sw::unsafe_split(out, windows{4, 4});  // Does not throw.
  check_error(sw::errc::overlap, "items 0 and 1 both get element 3",
              [&] { sw::unsafe_split(out, windows{3, 4}); });
  check_error(sw::errc::invalid_argument, "the bound 14",
              [&] { sw::unsafe_split(out, windows{5, 4}); });
}

TEST_CASE("a colouring's neighbours are checked") {
  const sw::queue& q = test_queue();
  sw::array<double> u(q, 9);
  double total = 0;
  const auto sweep = [&](int neighbour) {
    sw::launch(
        q, "sweep",
        sw::args(sw::update(sw::coloured(u, sw::red_black<1>(), 1, {{-1}, {1}})),
                 sw::reduce(sw::sum, total)),
        [=](auto, auto cell, auto sum) { sum += cell.centre() = cell.neighbour(neighbour) + 1; });
  };
  sweep(1);
  CHECK(total == 4);
  check_error(sw::errc::kernel_failure, "index 2 is out of bounds", [&] { sweep(2); });
}
