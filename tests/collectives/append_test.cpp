#include <spanwise/append.hpp>
#include <spanwise/recording.hpp>
#include <spanwise/reduce.hpp>
#include <spanwise/sort.hpp>

#include "tests/support/thread_counts.hpp"

namespace append_test {

using sw::index_t;

struct event {
  index_t item;
  int turn;

  bool operator==(const event&) const = default;
};

/// Item i pushes `wanted[i]` events.
template <class Append>
void emit(const sw::queue& q, const std::vector<int>& wanted, const Append& append) {
  sw::launch(q, "emit", sw::args(sw::read(sw::elements(wanted)), append),
             [](index_t i, int turns, auto out) {
               for (int turn = 0; turn < turns; ++turn) out.push({i, turn});
             });
}

TEST_CASE("append gives what a serial loop gives, and leaves the rest of its output") {
  on_every_thread_count([](const sw::queue& q) {
    check_property(
        [&] {
          const index_t most = arbitrary(0, 5);
          std::vector<int> wanted(arbitrary(0, 1) == 0 ? arbitrary(0, 3) : arbitrary(0, 10'000));
          auto state = static_cast<unsigned>(arbitrary(0, 999));
          std::vector<event> expected;
          std::vector<index_t> expected_offsets{0};
          for (index_t i = 0; i < std::ssize(wanted); ++i) {
            wanted[i] = static_cast<int>(((state = state * 69069 + 1) >> 16) % (most + 1));
            for (int turn = 0; turn < wanted[i]; ++turn) expected.push_back({i, turn});
            expected_offsets.push_back(std::ssize(expected));
          }
          expected.resize(expected.size() + arbitrary(0, 2), {-1, -1});

          std::vector<event> out(expected.size(), {-1, -1});
          std::vector<index_t> offsets(wanted.size() + 1, -1);
          index_t count = -1;
          emit(q, wanted, sw::append(out, most, count, offsets));
          return out == expected && count == expected_offsets.back() && offsets == expected_offsets;
        },
        20);
  });
}

TEST_CASE("appends share a launch with a reduction, over two axes") {
  const sw::queue& q = test_queue();
  sw::array<index_t> out(q, 8), counts(q, 2);
  index_t total = 0;
  sw::launch(q,
             sw::args(sw::items(3, 3), sw::append(out.whole().every(2), 1, counts.part({0, 1})),
                      sw::append(out.part({1, 8}).every(2), 1, counts.part({1, 2})),
                      sw::reduce(sw::sum, total)),
             [](auto at, auto diagonal, auto above, auto sum) {
               if (at[0] <= at[1]) (at[0] == at[1] ? diagonal : above).push(10 * at[0] + at[1]);
               sum += 1;
             });
  CHECK(to_vector(out) == std::vector<index_t>{0, 1, 11, 2, 22, 12, 0, 0});
  CHECK(to_vector(counts) == std::vector<index_t>{3, 3});
  CHECK(total == 9);
}

TEST_CASE("a recording appends and sorts anew on each replay") {
  const sw::queue& q = test_queue();
  constexpr index_t side = 70;  // Enough for a GPU's teams to be tiles.
  sw::array<int, 2> marks(q, side, side);
  sw::array<int> found(q, 3), sorted(q, 3);
  sw::array<index_t> count(q, 1);
  const sw::recording step(q, [&] {
    sw::launch(q, sw::args(sw::items(side, side), sw::read(marks), sw::append(found, 1, count)),
               [](auto at, auto all, auto out) {
                 if (all[at] != 0) out.push(all[at]);
               });
    sw::sort(q, found, sorted);
  });
  marks.update_on_host()(1, 0) = 5;
  step.replay();
  CHECK(to_vector(count)[0] == 1);
  marks.update_on_host()(0, 69) = 9;
  marks.update_on_host()(69, 69) = -2;
  step.replay();
  CHECK(to_vector(found) == std::vector{9, 5, -2});
  CHECK(to_vector(sorted) == std::vector{-2, 5, 9});
}

TEST_CASE("append says how much room it needed, and leaves its output alone") {
  const sw::queue& q = test_queue();
  const std::vector<event> before(4, {7, 7});
  auto out = sw::to_array(q, before);
  sw::array<index_t> count(q, 1);
  check_error(sw::errc::kernel_failure,
              "emit: argument 2: append needs room for 5 values, but has room for 4",
              [&] { emit(q, {2, 0, 3}, sw::append(out, 3, count)); });
  CHECK(to_vector(out) == before);
  CHECK(to_vector(count)[0] == 5);
}

TEST_CASE("append refuses an item that pushes too many, and bad sizes") {
  const sw::queue& q = test_queue();
  sw::array<event> out(q, 20);
  sw::array<index_t> offsets(q, 3);
  index_t count = 0;
  check_error(sw::errc::kernel_failure,
              "item 1, argument 2: 9 values were appended, but the stated most is 2",
              [&] { emit(q, {1, 9, 2}, sw::append(out, 2, count)); });
  check_error(sw::errc::invalid_argument, "3 offsets, but 3 items need 4",
              [&] { emit(q, {1, 1, 1}, sw::append(out, 2, count, offsets)); });
  check_error(sw::errc::overlap, "argument 2",
              [&] { emit(q, {1, 1}, sw::append(out, 2, offsets.part({2, 3}), offsets)); });
  check_error(sw::errc::invalid_argument, "is -1", [&] { sw::append(out, -1, count); });
  check_error(sw::errc::overflow, "overflows",
              [&] { emit(q, {1, 1, 1}, sw::append(out, index_t{1} << 62, count)); });
}

}  // namespace append_test
