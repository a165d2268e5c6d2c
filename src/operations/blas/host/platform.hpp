// What the routines of this folder need from the library that they are linked into. The BLAS
// library gives them its own pool of threads, and libspanwise gives them OpenMP's.
#pragma once

#include <cstdint>
#include <string>

#include <spanwise/detail/contract/instruction_set.hpp>

namespace spanwise::detail::blas {

struct processor {
  cpu::instruction_set instructions;
  std::int64_t l2_cache_bytes;
};

const processor& this_cpu();

/// The BLAS library has no way to return a failure, so it ends the program. libspanwise throws.
[[noreturn, gnu::cold]] void stop(const char* routine, const std::string& message);
[[noreturn, gnu::cold]] void stop_without_memory(std::size_t bytes);

/// One call's share of the process's threads.
class thread_team {
 public:
  explicit thread_team(int useful_threads);
  ~thread_team();
  thread_team(const thread_team&) = delete;
  thread_team& operator=(const thread_team&) = delete;

  /// From 1 to `useful_threads`, with the calling thread.
  int size() const { return size_; }

  /// Calls `body(first, end)` on runs of the items from 0 up to `count`, and returns when all are
  /// done. Workers run it in `ieee_mode`, and their floating-point flags are raised on this thread.
  template <class Body>
  void share(std::int64_t count, const Body& body) const {
    share(count, &body, call<Body>, false);
  }

  /// The same with one run for each thread. A thread gets the same run in every call if it is there
  /// in time, and so finds that run's memory in its own cache.
  template <class Body>
  void share_evenly(std::int64_t count, const Body& body) const {
    share(count, &body, call<Body>, true);
  }

  using run_function = void(const void* context, std::int64_t first, std::int64_t end);

 private:
  template <class Body>
  static void call(const void* context, std::int64_t first, std::int64_t end) {
    (*static_cast<const Body*>(context))(first, end);
  }

  void share(std::int64_t count, const void* context, run_function* body, bool evenly) const;

  int size_;
};

}  // namespace spanwise::detail::blas
