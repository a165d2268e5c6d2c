// The device memory that one call borrows for its own kernels.
#pragma once

#include <vector>

#include <spanwise/detail/memory/label.hpp>
#include <spanwise/queue.hpp>

namespace spanwise::detail {

/// Needs its queue held from start to end. Small blocks come from the queue's arena, as a stack.
class temporaries {
 public:
  explicit temporaries(queue_state& state);
  ~temporaries();
  temporaries(const temporaries&) = delete;
  temporaries& operator=(const temporaries&) = delete;

  /// Uninitialised, and aligned to 256 bytes.
  void* take(std::size_t bytes, const label& purpose);
  /// Some of the queue's zeros, or null if it has too few.
  void* take_zeros(std::size_t bytes, const label& purpose);
  /// For a call that has failed, and so may not have put them back.
  void spoil_zeros() noexcept;

 private:
  queue_state& state_;
  std::size_t arena_mark_, zeros_mark_;
  std::vector<void*> blocks_;
};

}  // namespace spanwise::detail
