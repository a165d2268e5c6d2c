// Built with SPANWISE_CHECKED=1 whatever the library's own setting.
#include <spanwise/spanwise.hpp>

#include "tests/support/testing.hpp"

namespace {

using sw::index_t;

void check_fault(const std::string& fragment) {
  check_error(sw::errc::kernel_failure, fragment, [] { test_queue().wait(); });
}

/// Item 3 leaves element `skipped` of its chunk, if there is one; everything else becomes `value`.
template <class T>
void fill_chunks(sw::array<T>& out, index_t skipped, T value) {
  sw::launch(test_queue(), "fill", sw::args(sw::overwrite(sw::chunks(out, 4))),
             [=](index_t item, auto chunk) {
               for (index_t i = 0; i < chunk.size(); ++i)
                 if (item != 3 || i != skipped) chunk(i) = value;
             });
}

/// Writes the first `staged` of 8 scratch values, then the first `stored` of each team's chunk.
void through_scratch(sw::array<double>& out, index_t staged, index_t stored) {
  sw::launch_teams(
      test_queue(), "stage", sw::threads<4>,
      sw::args(sw::overwrite(sw::chunks(out, 8)), sw::scratch<double, 8>()),
      [=](auto& team, auto, auto chunk, auto shared) {
        team.phase(sw::args(sw::overwrite(sw::elements(shared.part({0, staged})))),
                   [](index_t i, double& value) { value = double(i); });
        team.phase(sw::args(sw::overwrite(sw::elements(chunk.part({0, stored}))), sw::read(shared)),
                   [](index_t i, double& value, auto all) { value = all(i); });
      });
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
  CHECK(out.read_on_host()(8) == 0);

  sw::launch(q, "nothing", sw::args(sw::update(sw::strided(empty, 1))),
             [](auto, auto chunk) { chunk(0) = 1; });
  check_fault("index 0 is out of bounds on axis 0, whose extent is 0");

  sw::launch(q, "bins", sw::args(sw::items(13), sw::add_into(out)),
             [](index_t i, auto bins) { bins.add(i, 1); });
  check_fault("bins: item 12, argument 1: index 12");

  check_error(sw::errc::invalid_argument, "index -1", [&] { out.read_on_host()(-1); });
}

TEST_CASE("an incomplete overwrite is reported, and any complete one is not") {
  const sw::queue& q = test_queue();
  sw::array<double> reals(q, 18);
  sw::array<unsigned char> bytes(q, 18);
  fill_chunks(reals, 2, 1.0);
  check_fault("fill: item 3, argument 1: element 2 of an overwrite's chunk was not written");
  fill_chunks<unsigned char>(bytes, 1, 0);
  check_fault("fill: item 3, argument 1: element 1");
  for (int value = 0; value < 256; ++value)
    fill_chunks(bytes, -1, static_cast<unsigned char>(value));
  CHECK(to_vector(bytes) == std::vector<unsigned char>(18, 255));

  sw::launch(q, "sometimes", sw::args(sw::overwrite(sw::elements(reals))),
             [](index_t i, double& out) {
               if (i != 7) out = 0;
             });
  check_fault("sometimes: item 7");
}

TEST_CASE("a team's unwritten scratch, unwritten chunk and bad cuts are reported") {
  sw::array<double> out(test_queue(), 8);
  through_scratch(out, 8, 8);
  CHECK(out.read_on_host()(7) == 7);
  through_scratch(out, 7, 8);
  check_fault("stage: item 0, argument 2: scratch was read at offset 7 before any phase wrote it");
  through_scratch(out, 8, 7);
  check_fault("stage: item 0, argument 1: element 7 of an overwrite's chunk");
  through_scratch(out, 9, 8);
  check_fault("argument 2: a range on axis 0 has the bound 9");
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

TEST_CASE("a colouring's neighbours and a plan's slots are checked") {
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

  sw::launch(q, sw::args(sw::items(8), sw::add_into(u, sw::scatter_plan<2>(q, 8, {0, 1}, 9))),
             [](index_t i, auto& out) { out.add(i == 6 ? 2 : 1, 1); });
  check_fault("item 6, argument 1: index 2");
}
