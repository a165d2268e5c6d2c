#include <spanwise/spanwise.hpp>

#include "tests/support/testing.hpp"

TEST_CASE("one launch runs every list of index sets, and tells each item its list") {
  const sw::queue& q = test_queue();
  check_property(
      [&] {
        const int count = static_cast<int>(arbitrary(0, 700));
        std::vector<std::vector<int>> lists(arbitrary(0, 13));
        std::vector<sw::index_t> expected(count, -1);
        for (int i = count - 1; i >= 0; --i)
          if (const auto set = arbitrary(0, 15); set < std::ssize(lists) && set != 3) {
            lists[set].push_back(i);
            expected[i] = 1000 * set + i;
          }
        const sw::index_sets sets(q, lists, count);
        auto marks = sw::to_array(q, std::vector<sw::index_t>(count, -1));
        sw::launch(q, sw::args(sw::update(sw::picked(marks, sets))),
                   [](sw::pick_in_set at, sw::index_t& mark) { mark = 1000 * at.set + at.index; });
        return to_vector(marks) == expected && sets.size() == std::ssize(lists);
      },
      25);
}

TEST_CASE("index sets refuse a shared or stray index") {
  using lists = std::vector<std::vector<int>>;
  const sw::queue& q = test_queue();
  check_error(sw::errc::overlap, "index 4", [&] { sw::index_sets(q, lists{{1, 4}, {4}}, 5); });
  check_error(sw::errc::invalid_argument, "-2", [&] { sw::index_sets(q, lists{{1}, {-2}}, 5); });
  check_error(sw::errc::out_of_memory, "100000000000000 elements",
              [&] { sw::index_sets(q, lists{{1}}, 100'000'000'000'000); });
  check_error(sw::errc::invalid_argument, "no list 1",
              [&] { sw::index_sets(q, lists{{1}}, 5)[1]; });
}

TEST_CASE("a launch may write one array through disjoint lists, and no others") {
  const sw::queue& q = test_queue();
  const auto list = [&](const std::vector<sw::index_t>& entries) {
    return sw::index_list(q, entries, 6);
  };
  auto x = sw::to_array(q, std::vector{0, 10, 20, 30, 40, 50});
  const auto exchange = [&](const sw::index_list& left, const sw::index_list& right) {
    sw::launch(q, sw::args(sw::update(sw::picked(x, left)), sw::update(sw::picked(x, right))),
               [](auto, int& a, int& b) { std::swap(a, b); });
  };
  exchange(list({0, 4}), list({5, 1}));
  CHECK(to_vector(x) == std::vector{50, 40, 20, 30, 10, 0});
  check_error(sw::errc::overlap, "", [&] { exchange(list({0, 4}), list({4, 1})); });
  CHECK(to_vector(x) == std::vector{50, 40, 20, 30, 10, 0});
}

TEST_CASE("a failure under picked tells the element, and carries a value") {
  const sw::queue& q = test_queue();
  const auto x = sw::to_array(q, std::vector{1.0, -0.125, 3.0, 4.0, -7.5});
  const sw::index_sets sets(q, std::vector<std::vector<int>>{{2}, {0, 4, 1}}, 5);
  for (const char* fragment : {"index 4", "-7.5"})
    check_error(sw::errc::kernel_failure, fragment, [&] {
      sw::launch(q, sw::args(sw::read(sw::picked(x, sets)), sw::failure("negative")),
                 [](auto, double value, auto fail) {
                   if (value < 0) fail(value);
                 });
      q.wait();
    });

  sw::located<double> least{};
  sw::launch(q, sw::args(sw::read(sw::picked(x, sets)), sw::reduce(sw::argmin, least)),
             [](auto at, double value, auto lowest) { lowest.add(value, at.index); });
  CHECK(least.index == 4);
}
