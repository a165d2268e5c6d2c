// A kernel's failure stays with the values that depend on it.
#include <thread>

#include <spanwise/copy.hpp>
#include <spanwise/item_resources.hpp>
#include <spanwise/recording.hpp>
#include <spanwise/reduce.hpp>

#include "tests/support/testing.hpp"

namespace {

void set_or_fail(const sw::queue& q, sw::array<double>& out, bool fails) {
  sw::launch(q, "risky", sw::args(sw::overwrite(sw::elements(out)), sw::failure("went wrong")),
             [fails](auto, double& x, auto fail) {
               x = 1;
               if (fails) fail();
             });
}

void check_failed(const std::function<void()>& action) {
  check_error(sw::errc::kernel_failure, "risky: item 0: went wrong", action);
}

}  // namespace

TEST_CASE("a failure follows its values to other arrays, queues and threads") {
  const sw::queue other(test_queue().device().kind);
  sw::array<double> failed(other, 4), derived(other, 4), before(other, 4), after(other, 4);
  const auto kept = derived.read_on_host();
  {
    const sw::queue q(test_queue().device().kind);
    set_or_fail(q, before, false);
    set_or_fail(q, failed, true);
    set_or_fail(q, after, false);
    for (const auto* moved : {&before, &after, &failed}) sw::copy(other, *moved, derived);
  }
  check_failed([&] { (void)kept(0); });
  std::thread([&] { check_failed([&] { failed.read_on_host(); }); }).join();
  std::vector<double> on_host(4, 7.0);
  check_failed([&] { sw::copy(other, derived, on_host); });
  CHECK(on_host[0] == 7);
  CHECK(before.read_on_host()(0) + after.read_on_host()(0) == 2);
}

TEST_CASE("a failure that was caught stays until the values are written anew") {
  const sw::queue& q = test_queue();
  sw::array<double> a(q, 4);
  const std::function<void()> cures[] = {
      [&] { sw::fill(q, a, 1.0); }, [&] { a.overwrite_on_host(); },
      [&] { set_or_fail(q, a, false); },
      [&] {
        sw::launch(q, sw::args(sw::overwrite(sw::chunks(a.part({0, 1}), 1))),
                   [](auto, auto own) { own(0) = 1; });
      }};
  for (const auto& cure : cures) {
    set_or_fail(q, a, true);
    check_failed([&] { q.wait(); });
    q.wait();
    check_error(sw::errc::kernel_failure, "write them anew", [&] { a.update_on_host(); });
    cure();
    CHECK(a.read_on_host()(0) == 1);
  }
}

TEST_CASE("a replay's failure stays with its outputs") {
  const sw::queue& q = test_queue();
  sw::array<double> a(q, 4), b(q, 4);
  const sw::recording risky(q, [&] { set_or_fail(q, a, true); });
  risky.replay();
  sw::copy(sw::queue(q.device().kind), a, b);
  check_failed([&] { b.read_on_host(); });
  check_failed([&] { q.wait(); });
}
