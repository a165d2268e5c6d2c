// The BLAS library's pool, without its routines.
#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <csignal>
#include <cstdlib>
#include <thread>
#include <vector>

#include "src/operations/blas/host/platform.hpp"

namespace {

using spanwise::detail::blas::thread_team;

constexpr int budget = 4;

// Before the pool is made.
[[maybe_unused]] const int is_set =
    setenv("OMP_NUM_THREADS", "4", 1) + unsetenv("OMP_THREAD_LIMIT");

/// Runs `work` once on each of the pool's workers: no item ends before all have started.
template <class Work>
void on_every_worker(Work work) {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> started = 0;
  const thread_team team(budget);
  REQUIRE(team.size() == budget);
  team.share(budget, [&](std::int64_t, std::int64_t) {
    for (++started; started < budget;) std::this_thread::yield();
    if (std::this_thread::get_id() != caller) work();
  });
}

}  // namespace

TEST_CASE("each item is done once, whoever else uses the pool") {
  std::atomic<int> wrong = 0;
  std::vector<std::thread> callers;
  callers.reserve(3);
  for (int caller = 0; caller < 3; ++caller) {
    callers.emplace_back([&] {
      for (int count = 0; count < 1500; ++count) {
        std::vector<int> visits(static_cast<std::size_t>(count % 150));
        const auto visit = [&](std::int64_t first, std::int64_t end) {
          for (; first < end; ++first) ++visits[first];
        };
        const thread_team team(1 + count % 7);
        count % 11 < 5 ? team.share(std::ssize(visits), visit)
                       : team.share_evenly(std::ssize(visits), visit);
        if (std::ranges::count(visits, 1) != std::ssize(visits)) ++wrong;
      }
    });
  }
  for (std::thread& caller : callers) caller.join();
  CHECK(wrong == 0);
}

TEST_CASE("calls at the same time divide the threads") {
  CHECK(thread_team(3).size() == 3);
  const thread_team first(100), second(100), third(100), fourth(100), fifth(100);
  CHECK(first.size() == budget);
  CHECK(second.size() == budget / 2);
  CHECK(third.size() == 1);
  CHECK(fifth.size() == 1);
}

TEST_CASE("a call that finds every worker busy does its items alone") {
  std::atomic<int> items = 0;
  on_every_worker([&] {
    thread_team(budget).share(
        10, [&](std::int64_t first, std::int64_t end) { items += static_cast<int>(end - first); });
  });
  CHECK(items == 10 * (budget - 1));
}

TEST_CASE("a worker's floating-point flags reach that call and no later one") {
  std::feclearexcept(FE_ALL_EXCEPT);
  on_every_worker([] { std::feraiseexcept(FE_INVALID); });
  CHECK(std::fetestexcept(FE_INVALID) != 0);
  std::feclearexcept(FE_ALL_EXCEPT);
  on_every_worker([] {});
  CHECK(std::fetestexcept(FE_INVALID) == 0);
}

TEST_CASE("workers leave the program's signals to its own threads") {
  std::atomic<int> blocking = 0;
  on_every_worker([&] {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    if (sigismember(&blocked, SIGTERM) == 1 && sigismember(&blocked, SIGSEGV) == 0) ++blocking;
  });
  CHECK(blocking == budget - 1);
}
