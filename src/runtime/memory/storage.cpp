#include "src/runtime/memory/storage.hpp"

#include <cstring>

#include <spanwise/mirror.hpp>

#include "src/runtime/call/footprint_checks.hpp"
#include "src/runtime/memory/gaps.hpp"
#include "src/runtime/memory/host_memory.hpp"

namespace spanwise::detail {

storage::storage(std::shared_ptr<queue_state> home, std::size_t bytes)
    : last_queue_(std::move(home)), pool_(last_queue_->pool), bytes_(bytes) {}

storage::~storage() {
  if (device_ != nullptr) last_queue_->release(device_);
  if (!last_queue_->on_host()) {
    release_host_memory(host_);
  } else if (host_ != nullptr) {
    last_queue_->release(host_);
  }
}

std::byte* storage::memory_for(queue_state& user, const label& cause) {
  if (last_queue_.get() != &user) {
    user.device->wait_for(*last_queue_->device);
    last_queue_ = user.shared_from_this();
  }
  if (user.on_host()) return host_memory(cause);
  if (device_ == nullptr)
    device_ = static_cast<std::byte*>(user.allocate(bytes_, cause, reuse::by_pool));
  return device_;
}

std::byte* storage::prepare_for(queue_state& user, const footprint* replaced, const label& cause) {
  const bool replaces_all =
      replaced != nullptr &&
      std::cmp_equal(element_count(*replaced) * replaced->element_bytes, bytes_);
  memory_for(user, cause);
  if (user.on_host()) return prepare_host(replaces_all, cause);

  if (device_is_current_ || replaces_all) return device_;
  if (host_is_current_ && replaced != nullptr && upload_around(*replaced, cause)) return device_;
  if (host_is_current_) {
    user.upload(device_, host_, bytes_, cause);
    user.wait_for_device();  // The host copy may be freed at any time after this.
  } else {
    user.fill_zero(device_, bytes_, cause);
  }
  device_is_current_ = true;
  return device_;
}

bool storage::upload_around(const footprint& replaced, const label& cause) {
  const auto gaps = gaps_around(replaced, bytes_);
  if (!gaps) return false;
  for (const byte_rows& rows : *gaps) last_queue_->upload_rows(device_, host_, rows, cause);
  last_queue_->wait_for_device();
  return true;
}

void storage::mark_written_by(const queue_state& user) {
  host_is_current_ = user.on_host();
  device_is_current_ = !user.on_host();
}

void storage::mark_partly_written() noexcept {
  if (host_is_current_) device_is_current_ = false;
}

std::byte* storage::host_memory(const label& cause) {
  if (host_ != nullptr) return host_;
  queue_state& home = *last_queue_;
  host_ = static_cast<std::byte*>(home.on_host() ? home.allocate(bytes_, cause, reuse::by_pool)
                                                 : allocate_host_memory(bytes_));
  if (host_ == nullptr)
    refuse(errc::out_of_memory, cause.text(), ": cannot allocate ", bytes_, " bytes on the host");
  return host_;
}

std::byte* storage::prepare_host(bool replaces_all, const label& cause) {
  host_memory(cause);
  if (host_is_current_ || replaces_all) return host_;
  if (device_is_current_) {
    last_queue_->download(host_, device_, bytes_, cause);
    last_queue_->wait_for_device();
  } else {
    zero_host_memory(host_, bytes_);
  }
  host_is_current_ = true;
  return host_;
}

template <class Step>
auto storage::holding_last_queue(const Step& step) {
  for (;;) {
    std::unique_lock lock(mutex);
    const std::shared_ptr<queue_state> home = last_queue_;
    lock.unlock();
    const held_queue held(*home);
    const std::lock_guard again(mutex);
    if (home == last_queue_) return step();  // Otherwise another thread moved it meanwhile.
  }
}

std::byte* storage::acquire_on_host(use purpose) {
  return holding_last_queue([&] {
    last_queue_->wait();
    prepare_host(purpose == use::overwrite, purpose == use::read     ? "read_on_host"
                                            : purpose == use::update ? "update_on_host"
                                                                     : "overwrite_on_host");
    host_is_current_ = true;
    if (purpose != use::read) device_is_current_ = false;
    return host_;
  });
}

void storage::prefetch() {
  holding_last_queue([this] {
    last_queue_->refuse_while_recording("prefetch");
    prepare_for(*last_queue_, nullptr, "prefetch");
  });
}

void storage::borrow_host_memory(std::byte* memory) {
  host_ = memory;
  host_is_lent_ = host_is_current_ = true;
}

void storage::return_host_memory(bool outlived, bool still_exists) {
  const label cause("the end of a mirror");
  std::unique_lock lock(mutex);
  std::byte* const lent = std::exchange(host_, nullptr);
  const bool was_current = std::exchange(host_is_current_, false);
  host_is_lent_ = false;
  lock.unlock();
  holding_last_queue([&] {
    if (!still_exists) {
      if (!was_current)
        refuse(errc::invalid_argument, "a mirrored member of ", bytes_,
               " bytes was resized while the device held its latest values");
    } else if (!was_current) {
      last_queue_->download(lent, device_, bytes_, cause);
    } else if (outlived && !device_is_current_) {
      std::memcpy(prepare_host(true, cause), lent, bytes_);
      host_is_current_ = true;
    }
    last_queue_->wait();
  });
}

std::shared_ptr<storage> make_storage(const queue& home, std::span<const index_t> extents,
                                      std::size_t element_bytes) {
  // Empty axes count as 1 here, so that no stride of an empty array overflows either.
  auto bytes = static_cast<index_t>(element_bytes);
  bool empty = false;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (extents[axis] < 0)
      refuse(errc::invalid_argument, "array: the extent of axis ", axis, " is ", extents[axis],
             "; it must not be negative");
    empty = empty || extents[axis] == 0;
    if (__builtin_mul_overflow(bytes, larger(extents[axis], 1), &bytes) || bytes > max_bytes)
      refuse(errc::overflow, "array: ", extents_text(extents), " elements of ", element_bytes,
             " bytes overflow ", max_bytes_text);
  }
  return std::make_shared<storage>(internals::contents(home), empty ? 0 : bytes);
}

void lend_host_memory(storage* memory, void* host, bool is_dense) {
  if (memory->bytes() == 0) return;
  if (host == nullptr || !is_dense)
    refuse(errc::invalid_argument, "mirror: the memory ", is_dense ? "is null" : "has gaps");
  memory->borrow_host_memory(static_cast<std::byte*>(host));
}

void return_host_memory(const std::shared_ptr<storage>& memory, bool still_exists) {
  if (memory->bytes() != 0) memory->return_host_memory(memory.use_count() > 1, still_exists);
}

void prefetch(storage* memory) {
  if (memory != nullptr && memory->bytes() != 0) memory->prefetch();
}

void* acquire_on_host(storage* memory, use purpose) {
  return memory == nullptr || memory->bytes() == 0 ? nullptr : memory->acquire_on_host(purpose);
}

}  // namespace spanwise::detail
