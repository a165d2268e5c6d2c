// What all copies of a queue share.
#pragma once

#include <memory>
#include <mutex>

#include <spanwise/detail/memory/queue_call.hpp>

#include "src/runtime/call/disjoint_picks.hpp"
#include "src/runtime/diagnostics/fake_failure.hpp"
#include "src/runtime/diagnostics/fault_log.hpp"
#include "src/runtime/diagnostics/trace.hpp"
#include "src/runtime/diagnostics/unfinished_kernels.hpp"
#include "src/runtime/memory/memory_pool.hpp"
#include "src/runtime/queue/executor.hpp"

namespace spanwise::detail {

class recorded_work;

/// Device memory that a queue keeps, so that small operations allocate nothing.
struct control_block {
  static constexpr std::size_t arena_bytes = std::size_t{1} << 20, zero_bytes = arena_bytes / 8;

  fault_record faults;
  unsigned arrival_counter;
  index_t turns_left;  ///< Of a recording that repeats on the device.
  alignas(256) std::byte arena[arena_bytes];
  std::byte zeros[zero_bytes];
};

/// Hands out a block of memory from its start. Setting `used` back frees what was taken since.
struct memory_stack {
  static constexpr std::size_t alignment = 256;

  /// Null if the bytes do not fit.
  void* take(std::size_t bytes) {
    if (base == nullptr || bytes > capacity - used) return nullptr;
    return static_cast<std::byte*>(base) +
           std::exchange(used, used + (bytes + alignment - 1) / alignment * alignment);
  }

  void* base = nullptr;
  std::size_t capacity = 0, used = 0;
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
  bool is_profiled() const { return trace && trace->fills_table(); }
  std::string device_name() const { return name_of(info); }

  /// Of a block from `pool`, after this queue's work so far. Any thread may call this.
  void release(void* memory) noexcept;

  /// Runs `step`, and adds the unfinished kernels' names to the message if the device fails.
  template <class Step>
  auto naming_suspects(const Step& step) {
    try {
      return step();
    } catch (const error& cause) {
      rethrow_with_suspects(cause);
    }
  }

  // These need the queue held. `cause` is for messages, reports and traces.

  /// A block from `pool`.
  void* allocate(std::size_t bytes, const label& cause, reuse how);
  void fill_zero(void* memory, std::size_t bytes, const label& cause);
  void upload(void* to, const void* from, std::size_t bytes, const label& cause);
  void upload_rows(std::byte* to, const std::byte* from, const byte_rows& rows, const label& cause);
  void download(void* to, const void* from, std::size_t bytes, const label& cause);
  /// Between the caller's memory, which may have gaps, and a packed copy of `bytes`. The download
  /// has finished when it returns.
  void upload_packed(void* to, const footprint& packed, const footprint& from, std::size_t bytes,
                     const label& cause);
  void download_packed(const footprint& to, const void* from, const footprint& packed,
                       std::size_t bytes, const label& cause);

  /// `start()` gives the device a kernel, or a graph of them.
  template <class Start>
  void launch(const label& name, const Start& start, std::size_t bytes_moved = 0) {
    naming_suspects([&] {
      before_launch(name);
      traced(trace.get(), {activity::launch, name, bytes_moved}, start);
    });
  }
  /// Leaves what bodies reported for the next `wait`.
  void wait_for_device();
  /// Also finds out what they reported, and still leaves it for the next `wait`.
  void collect_failures();
  /// Throws what the finished work reported.
  void wait();
  /// For what must happen now, and so makes no sense in a recording.
  void refuse_while_recording(const char* action) const;

  const device_info info;
  const std::unique_ptr<executor> device;
  memory_pool& pool;
  std::string fallback_reason;

  std::recursive_mutex mutex;
  queue_counters counters;
  fault_log faults;
  disjoint_picks picks;
  unfinished_kernels unfinished;
  fake_failure fake;
  std::unique_ptr<trace_lane> trace;  ///< Null unless the work is being timed.
  recorded_work* recording = nullptr;
  control_block* control = nullptr;
  memory_stack arena, zeros, mailbox;
  bool zeros_are_clean = false;

 private:
  template <class Copy>
  void transfer(const activity& what, const Copy& copy);
  void before_launch(const label& name);
  [[noreturn]] void rethrow_with_suspects(const error& cause);

  bool has_faked_kernel_failure_ = false;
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
