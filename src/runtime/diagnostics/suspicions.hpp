// Which launches an array's values depend on, among those that could report a failure. Whether they
// did is known only after a wait, by when the values may have passed through other queues.
#pragma once

#include <atomic>
#include <bitset>
#include <memory>
#include <optional>
#include <vector>

#include <spanwise/detail/memory/fault.hpp>
#include <spanwise/queue.hpp>

namespace spanwise::detail {

using launch_set = std::bitset<watched_launches>;

/// One queue's launches from one wait to the next.
struct watch_period {
  std::weak_ptr<queue_state> queue;
  const queue_state* queue_address = nullptr;
  /// The fields after this are set before it is.
  std::atomic<bool> is_over = false;

  std::optional<error> first_failure;
  std::uint64_t first_failed_launch = 0;
  launch_set failed_launches;
  /// Whether the failure leaves defined values, and so need be thrown only once.
  bool leaves_values_defined = false;

  std::atomic<bool> was_told = false;         ///< Whether any call has thrown the failure.
  std::atomic<bool> queue_will_tell = false;  ///< Whether the queue's next wait will.
};

struct suspicion {
  std::shared_ptr<watch_period> period;
  launch_set launches;
  std::uint64_t latest_launch;
};

class suspicions {
 public:
  bool empty() const { return list_.empty(); }
  void clear() { list_.clear(); }
  void add(const suspicion& added);
  void add(const suspicions& others);
  /// Drops the failures that the program knows of, as it is writing the values anew.
  void forgive_told();

  /// Waits for the queues whose periods are not over, but for `except`. Nothing may be locked.
  void decide(const queue_state* except) const;
  bool is_decided(const queue_state* except) const;

  /// Of the periods that are over. `waiting` is a queue whose wait is about to follow, or null.
  void throw_if_failed(const queue_state* waiting);

 private:
  std::vector<suspicion> list_;
};

}  // namespace spanwise::detail
