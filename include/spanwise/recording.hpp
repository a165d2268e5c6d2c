// Work that is given once and run many times. This header needs only spanwise::core.
#pragma once

#include <spanwise/queue.hpp>

namespace spanwise {

namespace detail {
class recorded_work;
}

/// A sequence of launches, collectives and GEMMs on one queue, with the values that they captured.
/// It keeps their arrays and temporary memory alive. Copies are the same recording, and several
/// threads may replay it at once.
class SPANWISE_API recording {
 public:
  /// Calls `give_work()`, and keeps what it gives to `where` instead of running it. Each call is
  /// checked as usual. Throws if one has an argument in host memory or needs to wait.
  template <std::invocable Function>
  recording(const queue& where, Function give_work)
      : recording(
            where, [](void* function) { (*static_cast<Function*>(function))(); }, &give_work) {}

  // No moves, so that no recording is ever empty.
  recording(const recording&) = default;
  recording& operator=(const recording&) = default;

  /// Gives the work to the queue, on the arrays' current values: like the calls themselves, it
  /// sends what is stale. Throws if a mirror that it uses has ended.
  void replay() const;

  /// Whether a replay is one CUDA graph, rather than a launch for each kernel.
  bool is_graph() const;

 private:
  recording(const queue& where, void (*call)(void*), void* function);

  std::shared_ptr<detail::recorded_work> work_;
};

}  // namespace spanwise
