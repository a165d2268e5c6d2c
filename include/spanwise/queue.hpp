// An ordered line of work for one device.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include <spanwise/device.hpp>
#include <spanwise/error.hpp>

namespace spanwise {

namespace detail {
struct internals;
class queue_state;
class marker;
}  // namespace detail

/// What a queue has done since it was made.
struct queue_counters {
  std::int64_t launches = 0;  ///< A native GEMM counts as one.
  std::int64_t bytes_to_device = 0;
  std::int64_t bytes_to_host = 0;
};

/// Of the memory that spanwise has allocated on one device, for all its queues.
struct memory_statistics {
  std::size_t bytes_in_use = 0;
  std::size_t peak_bytes_in_use = 0;
  std::size_t blocks_in_use = 0;
  std::size_t bytes_kept = 0;  ///< Released, and held for reuse.
  std::size_t limit_bytes = SIZE_MAX;
};

/// A point in a queue's work, from `queue::mark`. Several threads may use it at once.
class SPANWISE_API event {
 public:
  // No moves, so that no event is ever empty.
  event(const event&) = default;
  event& operator=(const event&) = default;

  /// Returns when the work before the point has finished. What a body reported is left for
  /// `queue::wait` to throw.
  void wait() const;
  bool is_complete() const;

  /// Waits for both, and gives the device's time between them. Throws if their devices differ.
  double seconds_since(const event& earlier) const;

 private:
  friend class queue;

  event(std::shared_ptr<detail::queue_state> home, std::shared_ptr<const detail::marker> point);

  std::shared_ptr<detail::queue_state> home_;
  std::shared_ptr<const detail::marker> point_;
};

/// Work on one queue runs in the order given. Copies of a queue are the same queue, and several
/// threads may use it at once.
class SPANWISE_API queue {
 public:
  /// Throws `errc::no_device` or `errc::no_image`, with the cause, if the device cannot be used.
  /// Only `automatic` settles for the CPU instead.
  explicit queue(backend kind = backend::automatic, int device_number = 0);

  /// A queue whose work runs on the caller's `cudaStream_t`, in order with the caller's own. The
  /// stream must outlive the queue and the arrays used on it. Throws if it is another device's.
  static queue adopting(void* cuda_stream, int device_number = 0);

  // No moves, so that no queue is ever empty.
  queue(const queue&) = default;
  queue& operator=(const queue&) = default;

  /// Lives as long as the queue.
  const device_info& device() const;

  /// Why `automatic` chose the CPU; empty for every other queue.
  const std::string& fallback_reason() const;

  /// Returns when all work so far has finished. Throws if some of it failed.
  void wait() const;

  /// The point after all work so far.
  event mark() const;
  /// Makes later work start after a point of any queue. Arrays need no such call.
  void wait_for(const event& earlier) const;

  /// Waits for nothing: work counts when it is given.
  queue_counters counters() const;

  // These concern the queue's device, and so all its queues.

  /// The bytes in use and kept, now.
  memory_statistics memory() const;
  /// An allocation that would bring more than this into use throws `errc::out_of_memory`.
  void limit_memory(std::size_t bytes) const;
  /// Waits for this queue, and gives the memory that is kept for reuse back to the device.
  void trim_memory() const;
  /// Lists the blocks in use, each with its size and its first user. Empty if there are none.
  std::string memory_report() const;

  /// The `cudaStream_t` of this queue's work, or the `hipStream_t` of its copies and native
  /// kernels. Null on other devices.
  void* native_stream() const;

  /// The number for an OpenMP `device` clause.
  int openmp_device() const;

  friend bool operator==(const queue&, const queue&) = default;

 private:
  friend struct detail::internals;

  explicit queue(std::shared_ptr<detail::queue_state> state);

  std::shared_ptr<detail::queue_state> contents_;
};

}  // namespace spanwise
