// An array's memory on both sides, and which side is current.
#pragma once

#include "src/runtime/queue_state.hpp"

namespace spanwise::detail {

/// While neither side is current, the contents are zeros that no memory holds yet.
class storage : public std::enable_shared_from_this<storage> {
 public:
  storage(std::shared_ptr<queue_state> home, std::size_t bytes);
  ~storage();
  storage(const storage&) = delete;
  storage& operator=(const storage&) = delete;

  std::size_t bytes() const { return bytes_; }
  const queue_state& last_queue() const { return *last_queue_; }

  /// The memory for work on `user`, which is held and is a queue of the same device.
  std::byte* memory_for(queue_state& user, const label& cause);
  /// The same with the current contents, except perhaps in the part that will be replaced.
  std::byte* prepare_for(queue_state& user, const region* replaced, const label& cause);
  void mark_written_by(const queue_state& user);

  std::byte* acquire_on_host(use purpose);
  void prefetch();

  /// A mirror's host memory, or null.
  const std::byte* lent_memory() const { return host_is_lent_ ? host_ : nullptr; }
  void borrow_host_memory(std::byte* memory);
  /// `outlived` says that parts still refer to this storage, and need the values.
  void return_host_memory(bool outlived, bool still_exists);

 private:
  std::byte* host_memory(const label& cause);
  std::byte* prepare_host(bool replaces_all, const label& cause);
  bool upload_around(const region& replaced, const label& cause);

  std::shared_ptr<queue_state> last_queue_;
  std::size_t bytes_;
  std::byte* host_ = nullptr;
  std::byte* device_ = nullptr;
  bool host_is_lent_ = false;
  bool host_is_current_ = false;
  bool device_is_current_ = false;
};

}  // namespace spanwise::detail
