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
}  // namespace detail

/// What a queue has done since it was made.
struct queue_counters {
  std::int64_t launches = 0;  ///< Of portable kernels.
  std::int64_t bytes_to_device = 0;
  std::int64_t bytes_to_host = 0;
};

/// Work on one queue runs in the order given. Copies of a queue are the same queue, and several
/// threads may use it at once.
class SPANWISE_API queue {
 public:
  /// Throws `errc::no_device` or `errc::no_image`, with the cause, if the device cannot be used.
  /// Only `automatic` settles for the CPU instead.
  explicit queue(backend kind = backend::automatic, int device_number = 0);

  // No moves, so that no queue is ever empty.
  queue(const queue&) = default;
  queue& operator=(const queue&) = default;

  const device_info& device() const;

  /// Why `automatic` chose the CPU; empty for every other queue.
  const std::string& fallback_reason() const;

  /// Returns when all work so far has finished. Throws if some of it failed.
  void wait() const;

  queue_counters counters() const;

  /// The `cudaStream_t` that this queue's work runs on; null where launches have no stream.
  void* native_stream() const;

  /// The number for an OpenMP `device` clause.
  int openmp_device() const;

  friend bool operator==(const queue&, const queue&) = default;

 private:
  friend struct detail::internals;
  std::shared_ptr<detail::queue_state> contents_;
};

}  // namespace spanwise
