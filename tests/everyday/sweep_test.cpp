// Sweeps along each axis, against plain loops.
#include <spanwise/sweep.hpp>

#include "tests/support/testing.hpp"

namespace {

using sw::index_t;

struct last_two {
  double previous = 0.5, before_that = -1;
};

/// Reads a part with gaps, updates a float, and overwrites where it likes to.
template <int Axis, bool Backwards, class Layout>
bool sweeps_rightly() {
  sw::point<3> shape{arbitrary(0, 7), arbitrary(1, 11), arbitrary(1, 3)};
  shape[Axis] = arbitrary(0, 37);
  const index_t size = shape[0] * shape[1] * shape[2];
  const std::vector<double> given = varied_values(2 * size + 1);
  std::vector<double> out(size, 3.0), expected_out = out;
  std::vector<float> own(given.begin(), given.begin() + size), expected_own = own;
  const auto cube = [&]<class T>(T* data) { return sw::view<T, 3, Layout>(data, shape); };
  const sw::view<const double, 3, sw::layout_stride> in(given.data() + 1, shape,
                                                        {2, 2 * shape[0], 2 * shape[0] * shape[1]});
  const auto body = [](sw::point<3> at, double& to, float& updated, double from, last_two& last) {
    last = {0.5 * last.previous - 0.25 * last.before_that + from + updated, last.previous};
    updated = static_cast<float>(at[0] + 10 * at[1] + 100 * at[2]);
    if (from > 0) to = last.previous;
  };
  const auto order = [] {
    if constexpr (Backwards) {
      return sw::sweep_back<Axis>(last_two{});
    } else {
      return sw::sweep<Axis>(last_two{});
    }
  }();
  sw::launch(
      test_queue(),
      sw::args(sw::overwrite(sw::elements(cube(out.data()))),
               sw::update(sw::elements(cube(own.data()))), sw::read(sw::elements(in)), order),
      body);

  constexpr int first = (Axis + 1) % 3, second = (Axis + 2) % 3;
  sw::point<3> at;
  for (at[first] = 0; at[first] < shape[first]; ++at[first])
    for (at[second] = 0; at[second] < shape[second]; ++at[second]) {
      last_two last;
      for (index_t step = 0; step < shape[Axis]; ++step) {
        at[Axis] = Backwards ? shape[Axis] - 1 - step : step;
        body(at, cube(expected_out.data())[at], cube(expected_own.data())[at], in[at], last);
      }
    }
  return out == expected_out && own == expected_own;
}

}  // namespace

TEST_CASE("a sweep runs each line in order, along any axis and in either direction") {
  check_property(sweeps_rightly<2, false, sw::layout_right>, 20);
  check_property(sweeps_rightly<0, true, sw::layout_left>, 20);
  check_property(sweeps_rightly<1, true, sw::layout_right>, 20);
}

TEST_CASE("a sweep of one line can fill an array that has no values yet") {
  sw::array<index_t> powers(test_queue(), 41);
  sw::launch(test_queue(), sw::args(sw::overwrite(sw::elements(powers)), sw::sweep<0>(index_t{1})),
             [](index_t, index_t& power, index_t& next) { power = std::exchange(next, 2 * next); });
  for (index_t i = 0; i < 41; ++i) CHECK(powers.read_on_host()(i) == index_t{1} << i);
}
