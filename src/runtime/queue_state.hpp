// What all copies of a queue share.
#pragma once

#include <memory>
#include <mutex>

#include <spanwise/detail/operation.hpp>

#include "src/runtime/executor.hpp"
#include "src/runtime/fault_log.hpp"

namespace spanwise::detail {

/// Device memory that a queue keeps, so that small operations allocate nothing.
struct control_block {
  static constexpr std::size_t arena_bytes = std::size_t{1} << 20;

  fault_record faults;
  unsigned arrival_counter;
  alignas(256) std::byte arena[arena_bytes];
};

class queue_state : public std::enable_shared_from_this<queue_state> {
 public:
  queue_state(device_info description, std::unique_ptr<executor> opened);
  ~queue_state();
  queue_state(const queue_state&) = delete;
  queue_state& operator=(const queue_state&) = delete;

  bool on_host() const { return info.kind == backend::cpu; }
  bool shares_device_with(const queue_state& other) const {
    return info.kind == other.info.kind && info.number == other.info.number;
  }
  /// Such as "cuda device 0".
  std::string device_name() const;

  // These need the queue held.

  /// Throws `errc::out_of_memory` with the sizes.
  void* allocate(std::size_t bytes);
  void upload(void* to, const void* from, std::size_t bytes);
  void download(void* to, const void* from, std::size_t bytes);
  /// Throws what the finished work reported.
  void wait();

  const device_info info;
  const std::unique_ptr<executor> device;
  std::string fallback_reason;

  std::recursive_mutex mutex;
  queue_counters counters;
  fault_log faults;
  control_block* control = nullptr;
  std::size_t arena_used = 0;
  std::size_t mailbox_used = 0;
};

/// Locks a queue for this thread and enters its device.
class held_queue {
 public:
  explicit held_queue(queue_state& state) : lock_(state.mutex), device_(*state.device) {}

 private:
  std::lock_guard<std::recursive_mutex> lock_;
  entered_device device_;
};

inline queue_state& state_of(const queue& handle) { return *internals::contents(handle); }

}  // namespace spanwise::detail
