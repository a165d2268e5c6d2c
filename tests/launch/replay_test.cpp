// A replay does what the calls did, or is refused.
#include <spanwise/add_into.hpp>
#include <spanwise/copy.hpp>
#include <spanwise/object_mirror.hpp>
#include <spanwise/recording.hpp>

#include "tests/support/testing.hpp"

namespace {

struct levels {
  std::vector<double> now, next;
};

void step_from(const sw::queue& q, const auto& from, auto&& to) {
  sw::launch(q, sw::args(sw::overwrite(sw::elements(to)), sw::read(sw::elements(from))),
             [](auto, double& out, double in) { out = in + 1; });
}

void count_into(const sw::queue& q, sw::array<int>& counts) {
  sw::launch(q, sw::args(sw::items(400), sw::add_into(counts)),
             [](sw::index_t i, auto out) { out.add(i % 4, 1); });
}

void check_refused(const char* fragment, const std::function<void()>& action) {
  check_error(sw::errc::invalid_argument, fragment, action);
}

}  // namespace

SPANWISE_MEMBERS(levels, now, next);

TEST_CASE("a local array starts as zeros in every replay") {
  const sw::queue& q = test_queue();
  sw::array<int> counts(q, 4), lazy;
  const sw::recording deposit(q, [&] {
    sw::array<int> local(q, 4);
    count_into(q, local);
    sw::copy(q, local, counts);
  });
  for (int i = 0; i < 3; ++i) deposit.replay();
  CHECK(to_vector(counts) == std::vector<int>(4, 100));

  check_refused("is made in the recording, outlives it", [&] {
    sw::recording(q, [&] {
      if (lazy.empty()) lazy = sw::array<int>(q, 4);
      count_into(q, lazy);
    });
  });
}

TEST_CASE("a replay after an odd number of swaps is refused, unless both ways were recorded") {
  const sw::queue& q = test_queue();
  sw::array<double> u(q, 4), next(q, 4);
  const auto step = [&] {
    step_from(q, u, next);
    std::swap(u, next);
  };
  const sw::recording twice(q, [&] { step(), step(); });
  twice.replay();
  std::swap(u, next);
  check_refused("has been swapped", [&] { twice.replay(); });
  std::swap(u, next);

  const sw::recording even(q, step);
  check_refused("record two steps", [&] { even.replay(); });
  const sw::recording odd(q, step);
  for (int i = 0; i < 2; ++i) even.replay(), odd.replay();
  CHECK(u.read_on_host()(0) == 6);

  sw::array<double> a(q, 4), b(q, 4);
  const sw::recording swap_first(q, [&] {
    std::swap(a, b);
    step_from(q, a, b);
  });
  check_refused("has been swapped", [&] { swap_first.replay(); });

  levels own{std::vector<double>(4), std::vector<double>(4)};
  sw::object_mirror state(q, own);
  const sw::recording of_members(q, [&] { step_from(q, state.parts().now, state.parts().next); });
  own.now.swap(own.next);
  check_refused("has been swapped", [&] { of_members.replay(); });
}

TEST_CASE("a recording follows an array that moves, but not one that is replaced") {
  const sw::queue& q = test_queue();
  sw::array<int> first(q, 4), third(q, 1);
  const sw::recording count(q, [&] { count_into(q, first); });
  sw::array<int> second = std::move(first);
  third = std::move(second);
  count.replay();
  CHECK(third.read_on_host()(0) == 100);

  check_refused("cannot be resized in a recording",
                [&] { sw::recording(q, [&] { sw::resize(q, third, 8); }); });
  sw::resize(q, third, 8);
  check_refused("resized or assigned to", [&] { count.replay(); });
}

TEST_CASE("work that a replay would leave out is refused") {
  const sw::queue& q = test_queue();
  const sw::queue other(q.device().kind);
  sw::array<int> counts(q, 4), elsewhere(other, 4);
  check_refused("is not on the queue that is recording",
                [&] { sw::recording(q, [&] { count_into(other, counts); }); });
  check_refused("cannot be recorded",
                [&] { sw::recording(q, [&] { elsewhere.update_on_host(); }); });
  const auto kept = counts.read_on_host();
  check_refused("recording", [&] {
    sw::recording(q, [&] {
      count_into(q, counts);
      (void)kept(0);
    });
  });
  CHECK(kept(0) == 0);
}
