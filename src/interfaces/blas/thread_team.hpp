// The BLAS library's threads.
//
// The process has one pool of workers. A call borrows those that are free and works beside them. It
// takes no lock, and waits only for a worker that has started on its items. So it may come from any
// thread, from a parallel region, or from the child of a fork.
#pragma once

#include <cstdint>

namespace spanwise::detail::blas {

class thread_pool;

/// One call's share of the process's threads, which shrinks with the number of teams that exist.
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

  using run_function = void(const void* context, std::int64_t first, std::int64_t end) noexcept;

 private:
  template <class Body>
  static void call(const void* context, std::int64_t first, std::int64_t end) noexcept {
    (*static_cast<const Body*>(context))(first, end);
  }

  void share(std::int64_t count, const void* context, run_function* body, bool evenly) const;

  thread_pool& pool_;
  int size_;
};

}  // namespace spanwise::detail::blas
