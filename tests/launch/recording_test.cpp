#include <numeric>
#include <optional>

#include <spanwise/copy.hpp>
#include <spanwise/gemm.hpp>
#include <spanwise/item_resources.hpp>
#include <spanwise/mirror.hpp>
#include <spanwise/recording.hpp>
#include <spanwise/reduce.hpp>
#include <spanwise/scan.hpp>

#include "tests/runtime/counting.hpp"

namespace {

using sw::index_t;

void halve(const sw::queue& q, const sw::part_of<double>& values) {
  sw::launch(q, "halve", sw::args(sw::update(sw::elements(values)), sw::failure("too small")),
             [](index_t, double& x, auto fail) {
               if (x == 1) fail();
               x /= 2;
             });
}

/// A step with a launch, a scan, GEMMs, a reduction and an array of its own.
void mixed_step(const sw::queue& q, sw::array<double>& x, sw::array<double>& largest) {
  constexpr index_t side = 70;
  sw::array<double> sums(q, x.size());
  const auto left = sums.whole().reshaped(side, side), out = x.whole().reshaped(side, side);
  sw::inclusive_scan(q, x, sums);
  sw::gemm(q, left, left, out, {.alpha = 0x1p-30, .beta = 1});
  sw::gemm(q, left.transposed(), left, out, {.alpha = 0x1p-31, .beta = 1}, sw::portable);
  halve(q, x.whole());
  sw::launch(q, sw::args(sw::read(sw::elements(x)), sw::reduce(sw::maximum, largest)),
             [](index_t, double value, auto most) { most.add(value); });
}

}  // namespace

TEST_CASE("a replay does what the calls do, with the same launches and bytes") {
  const sw::queue direct = fresh_queue(), q = fresh_queue();
  const std::vector<double> start = varied_values(index_t{70} * 70);
  auto expected = sw::to_array(direct, start), x = sw::to_array(q, start);
  sw::array<double> expected_largest(direct, 1), largest(q, 1);

  const sw::recording step(q, [&] { mixed_step(q, x, largest); });
  CHECK(step.is_graph() == q.device().launches_asynchronously);
  CHECK(q.counters().launches == 0);
  CHECK(to_vector(x) == start);
  for (int turn = 0; turn < 4; ++turn) {
    mixed_step(direct, expected, expected_largest);
    step.replay();
    if (turn == 1) x.update_on_host()(5) = expected.update_on_host()(5) = 9;
  }
  CHECK(to_vector(x) == to_vector(expected));
  CHECK(to_vector(largest) == to_vector(expected_largest));
  CHECK(q.counters().launches == direct.counters().launches);
  CHECK(q.counters().bytes_to_device == if_offloaded(x.size() * 16));
  CHECK(q.counters().bytes_to_host == if_offloaded(x.size() * 16 + 8));
}

TEST_CASE("a failure in a replay is reported by name, each time") {
  const sw::queue& q = test_queue();
  auto x = sw::to_array(q, std::vector{8.0, 2.0});
  const sw::recording step(q, [&] { halve(q, x.whole()); });
  step.replay();
  q.wait();
  step.replay();
  check_error(sw::errc::kernel_failure, "halve: item 1: too small", [&] { q.wait(); });
  step.replay();
  step.replay();
  check_error(sw::errc::kernel_failure, "halve: item 0: too small", [&] { q.wait(); });
}

TEST_CASE("what cannot be recorded is refused, and the queue goes on") {
  const sw::queue& q = test_queue();
  std::vector host{4.0};
  auto x = sw::to_array(q, host);
  const auto check_refused = [&](const char* fragment, const std::function<void()>& action) {
    check_error(sw::errc::invalid_argument, fragment, [&] {
      const sw::recording refused(q, [&] {
        halve(q, x.whole());
        action();
      });
    });
  };
  check_refused("is host memory", [&] { halve(q, sw::as_part(host)); });
  check_refused("cannot wait", [&] { x.read_on_host(); });
  check_refused("cannot prefetch", [&] { x.prefetch(); });
  check_refused("cannot mark", [&] { q.mark(); });
  check_refused("another recording", [&] { const sw::recording inner(q, [] {}); });
  sw::recording(q, [] {}).replay();
  halve(q, x.whole());
  CHECK(to_vector(x) == std::vector{2.0});
}

TEST_CASE("a recording keeps its arrays, but not a mirror's memory") {
  const sw::queue& q = test_queue();
  std::vector host{4.0};
  const std::size_t before = q.memory().bytes_in_use;
  {
    std::optional<sw::recording> step;
    {
      sw::mirror resident(q, host);
      step.emplace(q, [&] {
        sw::array<double> own(q, 1);
        sw::copy(q, resident, own);
        halve(q, own.whole());
        sw::copy(q, own, resident);
      });
      step->replay();
    }
    CHECK(host == std::vector{2.0});
    check_error(sw::errc::invalid_argument, "mirror of 8 bytes, which has ended",
                [&] { step->replay(); });
  }
  CHECK(q.memory().bytes_in_use == before);
}
