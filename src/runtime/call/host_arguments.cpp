#include <spanwise/detail/memory/host_arguments.hpp>

#include <algorithm>

#include "src/runtime/memory/packing.hpp"
#include "src/runtime/queue/queue_state.hpp"

namespace spanwise::detail {

host_arguments::host_arguments(queue_state& state, const label& name)
    : state_(state), name_(name), mailbox_mark_(state.mailbox.used) {}

host_arguments::~host_arguments() {
  // After a failure, work may still use the caller's memory, or the mailbox that the next call
  // will.
  if (may_be_in_use_) clean_up_on(*state_.device, [this] { state_.device->wait(); });
  state_.mailbox.used = mailbox_mark_;
}

void host_arguments::stage(footprint& memory, temporaries& room) {
  const footprint on_host = memory;
  const std::size_t bytes = pack_strides(memory);

  // Copies from and to the mailbox need no wait of their own, and a kernel that writes a few bytes
  // straight to it needs no copy.
  auto* const slot =
      static_cast<std::byte*>(bytes <= mailbox_bytes / 4 ? state_.mailbox.take(bytes) : nullptr);
  const bool written_there = slot != nullptr && bytes <= memory_stack::alignment &&
                             (memory.purpose == use::overwrite || memory.is_touched_once);
  memory.data = written_there ? slot : room.take(bytes, name_);
  staged_.push_back({on_host, &memory, bytes, slot});
  may_be_in_use_ = true;
  if (memory.purpose == use::overwrite) return;
  if (slot == nullptr) return state_.upload_packed(memory.data, memory, on_host, bytes, name_);
  copy_elements(slot, memory, first_foreign_byte(on_host), on_host);
  if (!written_there) return state_.upload(memory.data, slot, bytes, name_);
  state_.counters.bytes_to_device += static_cast<std::int64_t>(bytes);
}

void host_arguments::bring_results_back() {
  std::erase_if(staged_, [](const auto& staged) { return staged.on_host.purpose == use::read; });
  for (const staged_footprint& staged : staged_) {
    if (!staged.needs_copying_back() || last_kernel_reports()) {
      state_.counters.bytes_to_host += static_cast<std::int64_t>(staged.bytes);
    } else if (staged.in_mailbox != nullptr) {
      state_.download(staged.in_mailbox, staged.on_device->data, staged.bytes, name_);
    }
  }
  wait_for_results();
  for (const staged_footprint& staged : staged_) bring_back(staged);
  may_be_in_use_ = false;
}

unsigned* host_arguments::completion_flag() {
  if (staged_.empty() || std::ranges::any_of(staged_, &staged_footprint::needs_copying_back))
    return nullptr;
  return new_completion_flag();
}

delivery host_arguments::request_delivery() {
  if (std::ranges::count_if(staged_, &staged_footprint::needs_copying_back) != 1) return {};
  const staged_footprint& result =
      *std::ranges::find_if(staged_, &staged_footprint::needs_copying_back);
  if (result.in_mailbox == nullptr || result.bytes % sizeof(unsigned) != 0) return {};
  // Sound: the place is whole words long, and every place in the mailbox is aligned for them.
  auto* const words = reinterpret_cast<unsigned*>(result.in_mailbox);
  return {static_cast<const unsigned*>(result.on_device->data), words,
          static_cast<int>(result.bytes / sizeof(unsigned)), new_completion_flag()};
}

unsigned* host_arguments::new_completion_flag() {
  completion_flag_ = static_cast<unsigned*>(state_.mailbox.take(sizeof(unsigned)));
  if (completion_flag_ != nullptr) *completion_flag_ = 0;
  launches_at_completion_ = state_.counters.launches + 1;
  return completion_flag_;
}

bool host_arguments::last_kernel_reports() const {
  return completion_flag_ != nullptr && state_.counters.launches == launches_at_completion_;
}

void host_arguments::wait_for_results() {
  // A long or failed kernel is left to the ordinary wait.
  if (last_kernel_reports() && !state_.trace && !state_.fake.is_set()) {
    const auto patience = std::chrono::steady_clock::now() + std::chrono::microseconds(500);
    bool is_complete = false;
    do {
      is_complete = __atomic_load_n(completion_flag_, __ATOMIC_ACQUIRE) != 0;
    } while (!is_complete && std::chrono::steady_clock::now() < patience);
    if (is_complete && state_.faults.is_quiet()) {
      state_.faults.collect();
      return state_.unfinished.clear();
    }
  }
  state_.wait();
}

void host_arguments::bring_back(const staged_footprint& staged) {
  const footprint& on_device = *staged.on_device;
  if (staged.in_mailbox == nullptr)
    return state_.download_packed(staged.on_host, on_device.data, on_device, staged.bytes, name_);
  copy_elements(first_foreign_byte(staged.on_host), staged.on_host, staged.in_mailbox, on_device);
}

}  // namespace spanwise::detail
