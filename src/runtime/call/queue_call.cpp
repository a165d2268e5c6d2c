#include <spanwise/detail/memory/queue_call.hpp>

#include <algorithm>

#include "src/runtime/call/footprint_checks.hpp"
#include "src/runtime/diagnostics/profiler_range.hpp"
#include "src/runtime/memory/packing.hpp"
#include "src/runtime/memory/storage.hpp"
#include "src/runtime/queue/recorded_work.hpp"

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
std::byte* foreign_data(const footprint& memory) {
  return const_cast<std::byte*>(first_foreign_byte(memory));
}

}  // namespace

queue_call::queue_call(const queue& where, label name, std::span<footprint> footprints)
    : state_(state_of(where)), name_(name), footprints_(footprints), on_host_(state_.on_host()) {
  std::unique_lock lock(state_.mutex);
  state_.naming_suspects([this] { state_.device->enter(); });
  lock.release();
  lock_owners(footprints_);
  arena_mark_ = state_.arena_used;
  mailbox_mark_ = state_.mailbox_used;
  try {
    is_profiled_ = begin_profiler_range(name_);
    // A mirror can overlap plain host memory, and other mirrors.
    for (footprint& memory : footprints_)
      if (memory.owner != nullptr) memory.foreign = memory.owner->lent_memory();
    check_footprints(state_, name_, footprints_);
    for (footprint& memory : footprints_) place(memory);
  } catch (...) {
    release();
    throw;
  }
}

queue_call::~queue_call() { release(); }

void queue_call::abandon() noexcept {
  for (const footprint& memory : footprints_)
    if (memory.kind == memory_kind::array && memory.data != nullptr && memory.purpose != use::read)
      memory.owner->mark_partly_written();
  // Work under way may still use the caller's memory, or the mailbox that the next call will.
  if (!staged_.empty()) clean_up_on(*state_.device, [this] { state_.device->wait(); });
}

void queue_call::release() noexcept {
  if (!is_finished_) abandon();
  unlock_owners(footprints_);
  for (void* memory : temporaries_) {
    if (state_.recording != nullptr) {
      state_.recording->give_back_temporary(memory);
    } else {
      state_.pool.release(*state_.device, memory);
    }
  }
  state_.arena_used = arena_mark_;
  state_.mailbox_used = mailbox_mark_;
  if (is_profiled_) end_profiler_range();
  state_.device->leave();
  state_.mutex.unlock();
}

bool queue_call::replaces(const footprint& memory) const {
  // Another part of the same array needs all of it anyway.
  return memory.purpose == use::overwrite &&
         std::ranges::none_of(footprints_, [&](const footprint& other) {
           return other.owner == memory.owner && &other != &memory && other.twin != &memory;
         });
}

void queue_call::place(footprint& memory) {
  if (memory.twin != nullptr) {
    memory.data = memory.twin->data;
    std::ranges::copy(memory.twin->strides, memory.strides);
  } else if (element_count(memory) == 0) {
    memory.data = nullptr;
  } else if (memory.kind == memory_kind::array) {
    std::byte* const first =
        state_.recording != nullptr
            ? memory.owner->memory_for(state_, name_)
            : memory.owner->prepare_for(state_, replaces(memory) ? &memory : nullptr, name_);
    memory.data = first + memory.offset * memory.element_bytes;
  } else if (memory.kind == memory_kind::device || on_host_) {
    memory.data = foreign_data(memory);
  } else {
    stage(memory);
  }
}

void queue_call::stage(footprint& memory) {
  const footprint on_host = memory;
  const std::size_t bytes = pack_strides(memory);
  // Copies from and to the mailbox need no wait of their own, and a kernel that writes a few bytes
  // straight to it needs no copy.
  auto* const slot = static_cast<std::byte*>(
      bytes <= mailbox_bytes / 4
          ? take(state_.device->mailbox(), mailbox_bytes, state_.mailbox_used, bytes)
          : nullptr);
  const bool written_there =
      slot != nullptr && memory.purpose == use::overwrite && bytes <= alignment;
  memory.data = written_there ? slot : temporary(bytes);
  staged_.push_back({on_host, &memory, bytes, slot});
  if (memory.purpose == use::overwrite) return;

  if (slot == nullptr && same_strides(on_host, memory))
    return state_.upload(memory.data, foreign_data(on_host), bytes, name_);
  std::vector<std::byte> own(slot == nullptr ? bytes : 0);
  std::byte* const packed = slot == nullptr ? own.data() : slot;
  copy_elements(packed, memory, foreign_data(on_host), on_host);
  state_.upload(memory.data, packed, bytes, name_);
  if (slot == nullptr) state_.wait_for_device();
}

void queue_call::finish() {
  bool uses_host_memory = false;
  for (const footprint& memory : footprints_) {
    uses_host_memory = uses_host_memory || memory.kind == memory_kind::host;
    if (memory.kind != memory_kind::array || memory.data == nullptr) continue;
    if (state_.recording != nullptr) {
      state_.recording->note_use(memory, replaces(memory));
    } else if (memory.purpose != use::read) {
      memory.owner->mark_written_by(state_);
    }
  }
  if (uses_host_memory) bring_results_back();
  is_finished_ = true;
}

void queue_call::bring_results_back() {
  std::erase_if(staged_, [](const auto& staged) { return staged.on_host.purpose == use::read; });
  for (const staged_footprint& staged : staged_) {
    if (!staged.needs_copying_back() || last_kernel_reports()) {
      state_.counters.bytes_to_host += static_cast<std::int64_t>(staged.bytes);
    } else if (staged.in_mailbox != nullptr) {
      state_.download(staged.in_mailbox, staged.on_device->data, staged.bytes, name_);
    }
  }
  wait_for_results();  // If the kernel failed, the caller's memory keeps its values.
  for (const staged_footprint& staged : staged_) bring_back(staged);
}

unsigned* queue_call::completion_flag() {
  if (staged_.empty() || std::ranges::any_of(staged_, &staged_footprint::needs_copying_back))
    return nullptr;
  return new_completion_flag();
}

delivery queue_call::request_delivery() {
  if (std::ranges::count_if(staged_, &staged_footprint::needs_copying_back) != 1) return {};
  const staged_footprint& result =
      *std::ranges::find_if(staged_, &staged_footprint::needs_copying_back);
  if (result.in_mailbox == nullptr || result.bytes % sizeof(unsigned) != 0) return {};
  // Sound: the place is whole words long, and every place in the mailbox is aligned for them.
  auto* const words = reinterpret_cast<unsigned*>(result.in_mailbox);
  return {static_cast<const unsigned*>(result.on_device->data), words,
          static_cast<int>(result.bytes / sizeof(unsigned)), new_completion_flag()};
}

unsigned* queue_call::new_completion_flag() {
  completion_flag_ = static_cast<unsigned*>(
      take(state_.device->mailbox(), mailbox_bytes, state_.mailbox_used, sizeof(unsigned)));
  if (completion_flag_ != nullptr) *completion_flag_ = 0;
  launches_at_completion_ = state_.counters.launches + 1;
  return completion_flag_;
}

bool queue_call::last_kernel_reports() const {
  return completion_flag_ != nullptr && state_.counters.launches == launches_at_completion_;
}

void queue_call::wait_for_results() {
  // A long or failed kernel is left to the ordinary wait.
  if (last_kernel_reports() && !state_.faults.is_watching() && !state_.trace &&
      !state_.fake.is_set()) {
    const auto patience = std::chrono::steady_clock::now() + std::chrono::microseconds(500);
    do {
      if (__atomic_load_n(completion_flag_, __ATOMIC_ACQUIRE) != 0)
        return state_.unfinished.clear();
    } while (std::chrono::steady_clock::now() < patience);
  }
  state_.wait();
}

void queue_call::bring_back(const staged_footprint& staged) {
  const footprint& on_device = *staged.on_device;
  std::byte* const home = foreign_data(staged.on_host);
  if (staged.in_mailbox != nullptr)
    return copy_elements(home, staged.on_host, staged.in_mailbox, on_device);
  std::vector<std::byte> packed(same_strides(staged.on_host, on_device) ? 0 : staged.bytes);
  state_.download(packed.empty() ? home : packed.data(), on_device.data, staged.bytes, name_);
  state_.wait_for_device();
  if (!packed.empty()) copy_elements(home, staged.on_host, packed.data(), on_device);
}

void* queue_call::temporary(std::size_t bytes) {
  recorded_work* const recording = state_.recording;
  if (recording == nullptr)
    if (void* memory =
            take(state_.control->arena, control_block::arena_bytes, state_.arena_used, bytes))
      return memory;
  temporaries_.reserve(temporaries_.size() + 1);
  return temporaries_.emplace_back(recording != nullptr
                                       ? recording->take_temporary(bytes, name_)
                                       : state_.allocate(bytes, name_, reuse::by_driver_if_able));
}

void* queue_call::zeroed_temporary(std::size_t bytes) {
  void* const memory = temporary(bytes);
  if (bytes == 0) return memory;
  const auto zero = [=](queue_call& now) { now.state().fill_zero(memory, bytes, now.name()); };
  if (state_.recording != nullptr && !state_.recording->is_graph()) {
    state_.recording->add_step(name_, zero);
  } else {
    zero(*this);
  }
  return memory;
}

fault_sink queue_call::watch_for_faults() {
  if (sink_.record != nullptr) return sink_;
  const bool recorded = state_.recording != nullptr;
  if (recorded) state_.recording->note_that_kernels_report_faults();
  sink_ = state_.faults.watch(*state_.device, &state_.control->faults, name_.text(), recorded);
  return sink_;
}

int queue_call::keep_text(std::string_view text) {
  watch_for_faults();
  return state_.faults.keep_text(text, state_.recording != nullptr);
}

void* queue_call::lend_stream() {
  if (state_.recording != nullptr && !state_.recording->is_graph())
    refuse(errc::invalid_argument, name_.text(), ": the caller's own work cannot be recorded on ",
           state_.device_name(), ", where recordings are not CUDA graphs");
  return state_.device->native_stream();
}

unsigned* queue_call::arrival_counter() { return &state_.control->arrival_counter; }

}  // namespace spanwise::detail
