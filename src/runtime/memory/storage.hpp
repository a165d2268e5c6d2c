// An array's memory on both sides, and which side is current.
#pragma once

#include <algorithm>

#include "src/runtime/queue/queue_state.hpp"

namespace spanwise::detail {

/// While neither side is current, the contents are zeros that no memory holds yet.
class storage : public std::enable_shared_from_this<storage> {
 public:
  storage(std::shared_ptr<queue_state> home, std::size_t bytes);
  ~storage();
  storage(const storage&) = delete;
  storage& operator=(const storage&) = delete;

  std::size_t bytes() const { return bytes_; }
  /// Of the device that it belongs to.
  const memory_pool& pool() const { return pool_; }

  // These lock what they need.

  std::byte* acquire_on_host(use purpose);
  void prefetch();
  /// `outlived` says that parts still refer to this storage, and need the values.
  void return_host_memory(bool outlived, bool still_exists);

  /// The rest needs this locked, or the storage not yet shared. Queues are locked before it.
  std::recursive_mutex mutex;

  /// The memory for work on `user`, which is held and is a queue of the same device.
  std::byte* memory_for(queue_state& user, const label& cause);
  /// The same with the current contents, except perhaps in the part that will be replaced.
  std::byte* prepare_for(queue_state& user, const footprint* replaced, const label& cause);
  void mark_written_by(const queue_state& user);
  /// After work that failed halfway: the two sides must not both count as current, yet differ.
  void mark_partly_written() noexcept;

  /// A mirror's host memory, or null.
  const std::byte* lent_memory() const { return host_is_lent_ ? host_ : nullptr; }
  void borrow_host_memory(std::byte* memory);

 private:
  template <class Step>
  auto holding_last_queue(const Step& step);
  std::byte* host_memory(const label& cause);
  std::byte* prepare_host(bool replaces_all, const label& cause);
  bool upload_around(const footprint& replaced, const label& cause);

  std::shared_ptr<queue_state> last_queue_;
  const memory_pool& pool_;
  const std::size_t bytes_;
  std::byte* host_ = nullptr;
  std::byte* device_ = nullptr;
  bool host_is_lent_ = false;
  bool host_is_current_ = false;
  bool device_is_current_ = false;
};

/// Each of `uses` has an `owner`, which is a storage or null.
template <class Use>
void unlock_owners(std::span<Use> uses) noexcept {
  for (const Use& one : uses)
    if (one.owner != nullptr) one.owner->mutex.unlock();
}

/// Holds none of them while it waits for one, so threads may name them in any order.
template <class Use>
void lock_owners(std::span<Use> uses) {
  for (;;) {
    const auto busy = std::ranges::find_if(
        uses, [](const Use& one) { return one.owner != nullptr && !one.owner->mutex.try_lock(); });
    if (busy == uses.end()) return;
    unlock_owners(uses.first(static_cast<std::size_t>(busy - uses.begin())));
    const std::lock_guard turn(busy->owner->mutex);
  }
}

}  // namespace spanwise::detail
