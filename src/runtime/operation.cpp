#include <spanwise/detail/operation.hpp>

#include <algorithm>

#include "src/runtime/packing.hpp"
#include "src/runtime/region_checks.hpp"
#include "src/runtime/storage.hpp"

namespace spanwise::detail {
namespace {

constexpr std::size_t alignment = 256;

/// Takes `bytes` from a stack of `capacity` bytes at `base`; null if they do not fit.
void* take(void* base, std::size_t capacity, std::size_t& used, std::size_t bytes) {
  if (base == nullptr || bytes > capacity - used) return nullptr;
  void* const taken = static_cast<std::byte*>(base) + used;
  used += (bytes + alignment - 1) / alignment * alignment;
  return taken;
}

/// Constness was erased with the type, and `purpose` stands for it.
std::byte* foreign_data(const region& memory) {
  return const_cast<std::byte*>(first_foreign_byte(memory));
}

}  // namespace

operation::operation(const queue& where, label name, std::span<region> regions)
    : state_(state_of(where)), name_(name), regions_(regions), on_host_(state_.on_host()) {
  std::unique_lock lock(state_.mutex);
  state_.device->enter();
  lock.release();
  arena_mark_ = state_.arena_used;
  mailbox_mark_ = state_.mailbox_used;
  try {
    // A mirror can overlap plain host memory, and other mirrors.
    for (region& memory : regions_)
      if (memory.owner != nullptr) memory.foreign = memory.owner->lent_memory();
    check_regions(state_, name_, regions_);
    for (region& memory : regions_) {
      if (element_count(memory) == 0) {
        memory.data = nullptr;
      } else if (memory.kind == memory_kind::array) {
        // Another part of the same array needs all of it anyway.
        const bool replaces = memory.purpose == use::overwrite &&
                              std::ranges::count(regions_, memory.owner, &region::owner) == 1;
        memory.data = memory.owner->prepare_for(state_, replaces ? &memory : nullptr) +
                      memory.offset * memory.element_bytes;
      } else if (memory.kind == memory_kind::device || on_host_) {
        memory.data = foreign_data(memory);
      } else {
        stage(memory);
      }
    }
  } catch (...) {
    release();
    throw;
  }
}

operation::~operation() { release(); }

void operation::release() noexcept {
  for (void* memory : temporaries_) state_.device->release(memory);
  state_.arena_used = arena_mark_;
  state_.mailbox_used = mailbox_mark_;
  state_.device->leave();
  state_.mutex.unlock();
}

void operation::stage(region& memory) {
  const region on_host = memory;
  const std::size_t bytes = pack_strides(memory);
  // A kernel that writes a small result straight to the host saves a copy's latency.
  memory.data = memory.purpose == use::overwrite && bytes <= alignment
                    ? take(state_.device->mailbox(), mailbox_bytes, state_.mailbox_used, bytes)
                    : nullptr;
  staged_.push_back({on_host, &memory, bytes, memory.data != nullptr});
  if (memory.data == nullptr) memory.data = temporary(bytes);
  if (memory.purpose == use::overwrite) return;

  std::vector<std::byte> packed(same_strides(on_host, memory) ? 0 : bytes);
  if (!packed.empty()) copy_elements(packed.data(), memory, foreign_data(on_host), on_host);
  state_.upload(memory.data, packed.empty() ? foreign_data(on_host) : packed.data(), bytes);
  state_.device->wait();
}

void operation::finish() {
  bool uses_host_memory = false;
  for (const region& memory : regions_) {
    uses_host_memory = uses_host_memory || memory.kind == memory_kind::host;
    if (memory.kind == memory_kind::array && memory.purpose != use::read && memory.data != nullptr)
      memory.owner->mark_written_by(state_);
  }
  if (!uses_host_memory) return;

  state_.wait();
  for (const staged_region& staged : staged_) {
    const region& on_device = *staged.on_device;
    if (on_device.purpose == use::read) continue;
    std::byte* const home = foreign_data(staged.on_host);
    if (staged.in_mailbox) {
      copy_elements(home, staged.on_host, static_cast<std::byte*>(on_device.data), on_device);
      state_.counters.bytes_to_host += static_cast<std::int64_t>(staged.bytes);
      continue;
    }
    std::vector<std::byte> packed(same_strides(staged.on_host, on_device) ? 0 : staged.bytes);
    state_.download(packed.empty() ? home : packed.data(), on_device.data, staged.bytes);
    state_.device->wait();
    if (!packed.empty()) copy_elements(home, staged.on_host, packed.data(), on_device);
  }
}

void* operation::temporary(std::size_t bytes) {
  if (void* memory =
          take(state_.control->arena, control_block::arena_bytes, state_.arena_used, bytes))
    return memory;
  temporaries_.reserve(temporaries_.size() + 1);
  return temporaries_.emplace_back(state_.allocate(bytes));
}

void* operation::zeroed_temporary(std::size_t bytes) {
  void* const memory = temporary(bytes);
  if (bytes != 0) state_.device->fill_zero(memory, bytes);
  return memory;
}

fault_sink operation::watch_for_faults() {
  if (sink_.record == nullptr)
    sink_ = state_.faults.watch(*state_.device, &state_.control->faults, name_.text());
  return sink_;
}

int operation::keep_text(std::string_view text) {
  watch_for_faults();
  return state_.faults.keep_text(text);
}

unsigned* operation::arrival_counter() { return &state_.control->arrival_counter; }

}  // namespace spanwise::detail
