// Many small arrays: lists of them, and the launches that a recording merges.
#include <spanwise/array_list.hpp>
#include <spanwise/copy.hpp>
#include <spanwise/recording.hpp>
#include <spanwise/reduce.hpp>

#include "tests/support/testing.hpp"

namespace {

using sw::index_t;

/// A stencil from arrays with two layers of ghosts into the interiors of some with one.
bool updates_each_array_rightly() {
  const sw::queue& q = test_queue();
  std::vector<sw::point<2>> narrow, wide;
  for (index_t count = arbitrary(0, 9); count > 0; --count) {
    narrow.emplace_back(2 + arbitrary(0, 21), 2 + arbitrary(0, 33));
    wide.push_back(narrow.back() + 2);
  }
  sw::array_list<index_t, 2> from(q, wide), to(q, narrow);
  sw::launch(q, sw::args(sw::overwrite(sw::elements(from))),
             [](sw::list_position<2> here, index_t& own) {
               own = 10'000 * here.array + 100 * here.at[0] + here.at[1];
             });
  sw::fill(q, to.flat(), -1);
  index_t count = 0, expected_count = 0;
  sw::launch(
      q,
      sw::args(sw::update(sw::elements(to.interior(1))), sw::read(sw::elements(from.interior(2))),
               sw::read(from), sw::reduce(sw::sum, count)),
      [](auto here, index_t& own, index_t centre, auto all, auto items) {
        own += centre + all[here.array][here.at] + all[all.size() - 1](0, 1);
        items += 1;
      });
  for (index_t number = 0; number < to.size(); ++number) {
    const auto found = to.read_on_host(number);
    for (index_t i = 0; i < found.extent(0); ++i)
      for (index_t j = 0; j < found.extent(1); ++j) {
        const bool is_inside = i > 0 && j > 0 && i + 1 < found.extent(0) && j + 1 < found.extent(1);
        expected_count += is_inside ? 1 : 0;
        const index_t expected = 2 * (10'000 * number + 100 * i + j) + 10'000 * (to.size() - 1);
        if (found(i, j) != (is_inside ? expected : -1)) return false;
      }
  }
  return count == expected_count;
}

/// Launches on random stretches of a few arrays, some of which depend on others.
bool replays_as_if_in_order() {
  const sw::queue& q = test_queue();
  constexpr index_t arrays = 4, size = 600;
  std::vector<sw::array<unsigned>> real(arrays);
  std::vector<std::vector<unsigned>> model(arrays, std::vector<unsigned>(size));
  for (auto& one : real) one = sw::array<unsigned>(q, size);
  struct step {
    index_t to, from, first, source, length, kind;
  };
  std::vector<step> steps;
  for (index_t count = arbitrary(1, 24); count > 0; --count) {
    const index_t to = arbitrary(0, arrays - 1), length = arbitrary(0, 3) * 33;
    steps.push_back({to, (to + arbitrary(1, arrays - 1)) % arrays, arbitrary(0, 5) * 99,
                     arbitrary(0, 5) * 99, length, arbitrary(0, 9)});
  }
  const auto mix = [](index_t i, unsigned& own, unsigned other) {
    own = 3 * own + other + static_cast<unsigned>(i);
  };
  const sw::recording all(q, [&] {
    for (const step& one : steps) {
      const auto to = real[one.to].part({one.first, one.first + one.length});
      const auto from = real[one.from].part({one.source, one.source + one.length});
      if (one.kind == 0) {  // Too large to be put off, on the model.
        sw::fill(q, real[one.to], 5);
      } else if (one.kind < 3) {
        sw::copy(q, from, to);
      } else {
        sw::launch(q,
                   sw::in_teams_of(
                       64, sw::args(sw::update(sw::elements(to)), sw::read(sw::elements(from)))),
                   mix);
      }
    }
  });
  for (int replays = 0; replays < 2; ++replays) {
    all.replay();
    for (const step& one : steps) {
      if (one.kind == 0) std::ranges::fill(model[one.to], 5);
      for (index_t i = 0; i < one.length && one.kind != 0; ++i) {
        unsigned& own = model[one.to][one.first + i];
        const unsigned other = model[one.from][one.source + i];
        one.kind < 3 ? void(own = other) : mix(i, own, other);
      }
    }
  }
  return std::ranges::equal(real, model, {}, [](const auto& one) { return to_vector(one); });
}

}  // namespace

TEST_CASE("one launch runs over every array of a list") {
  check_property(updates_each_array_rightly, 30);
}

TEST_CASE("a list's arrays are parts, and it can first be used in a recording") {
  const sw::queue& q = test_queue();
  sw::array_list<float, 1> list(q, std::vector<sw::point<1>>{3, 0, 700});
  list.update_on_host(0)(1) = 4;
  const sw::recording step(q, [&] {
    sw::launch(q, sw::args(sw::update(sw::elements(list.interior(1)))),
               [](auto, float& own) { own += 1; });
  });
  sw::fill(q, list[2], 7);
  step.replay();
  CHECK(list.read_on_host(0)(1) == 5);
  CHECK(list.read_on_host(2)(0) == 7);
  CHECK(list.read_on_host(2)(698) == 8);
}

TEST_CASE("lists refuse extents, numbers and margins that do not fit") {
  const sw::queue& q = test_queue();
  using shapes = std::vector<sw::point<2>>;
  sw::array_list<int, 2> one(q, shapes{{2, 3}, {4, 5}}), other(q, shapes{{2, 3}, {5, 4}});
  check_error(
      sw::errc::invalid_argument, "array 1 has 4 items along axis 0 in one list but 5", [&] {
        sw::launch(q, sw::args(sw::update(sw::elements(one)), sw::read(sw::elements(other))),
                   [](auto, int& to, int from) { to = from; });
      });
  check_error(sw::errc::invalid_argument, "no array 2", [&] { one[2]; });
  check_error(sw::errc::invalid_argument, "margin of 2 does not fit array 0",
              [&] { one.interior(2); });
  check_error(sw::errc::invalid_argument, "-4",
              [&] { one = sw::array_list<int, 2>(q, shapes{{1, -4}}); });
  check_error(sw::errc::out_of_memory, "100000000000000 elements do not fit",
              [&] { one = sw::array_list<int, 2>(q, shapes{{10'000'000, 10'000'000}}); });
  check_error(sw::errc::invalid_argument, "100 threads",
              [] { sw::in_teams_of(100, sw::args(sw::items(1))); });
}

TEST_CASE("a replay of small launches does what they do in order") {
  check_property(replays_as_if_in_order, 40);
}

TEST_CASE("a GPU's recording merges the launches that share no memory") {
  const sw::queue& q = test_queue();
  sw::array<unsigned, 2> rows(q, 50, 2460);
  // Longer launches are not merged, and the model of a GPU has a low limit.
  const auto length_of = [](sw::index_t row) {
    return sw::detail::smaller(9 + row * row, sw::detail::items_that_fill_a_gpu / 4);
  };
  const sw::recording all(q, [&] {
    for (unsigned row = 0; row < 50; ++row)
      sw::fill(q, rows.whole().slice<0>(row).part({0, length_of(row)}), row + 1);
  });
  const std::int64_t before = q.counters().launches;
  all.replay();
  const bool merges =
      sw::detail::gpu_pass || (sw::detail::builds_for_gpu && q.device().kind != sw::backend::cpu);
  CHECK(q.counters().launches - before == (merges ? 1 : 50));
  for (unsigned row = 0; row < 50; ++row) {
    CHECK(rows.read_on_host()(row, length_of(row) - 1) == row + 1);
    CHECK(rows.read_on_host()(row, length_of(row)) == 0);
  }
}
