#include <spanwise/detail/memory/queue_call.hpp>

#include "src/runtime/call/footprint_checks.hpp"
#include "src/runtime/diagnostics/profiler_range.hpp"
#include "src/runtime/memory/aliases.hpp"
#include "src/runtime/memory/storage.hpp"

namespace spanwise::detail {

void settle_other_copies(const label& name, std::span<const footprint> footprints) {
  for (const footprint& memory : footprints) {
    if (memory.owner != nullptr) {
      memory.owner->settle_aliases(memory.purpose);
    } else if (memory.kind == memory_kind::host) {
      check_sizes(name, memory);
      settle_aliases(memory, memory.purpose);
    }
  }
}

namespace {

/// Results in the caller's memory cannot carry a failure along, as an array does.
void refuse_failed_inputs(const queue_state& state, std::span<const footprint> footprints) {
  const auto is_host_result = [](const footprint& memory) {
    return memory.kind == memory_kind::host && memory.purpose != use::read;
  };
  if (std::ranges::none_of(footprints, is_host_result)) return;
  for (const footprint& memory : footprints)
    if (memory.owner != nullptr && (memory.purpose == use::read || memory.purpose == use::update))
      memory.owner->require_sound_values(&state);
}

}  // namespace

call_locks::call_locks(queue_state& state, const label& name, std::span<const footprint> footprints)
    : state_(state), footprints_(footprints) {
  // These take other queues' locks, so they come before our own. A replay does them for itself.
  if (recording_serial == 0) {
    settle_other_copies(name, footprints);
    refuse_failed_inputs(state, footprints);
  }
  std::unique_lock lock(state.mutex);
  if (recording_serial != 0 && state.recording == nullptr)
    refuse(errc::invalid_argument, name.text(), ": this work for ", state.device_name(),
           " is not on the queue that is recording, so a replay would leave it out; give it to "
           "that queue, or do it before or after");
  is_profiled_ = begin_profiler_range(name);
  try {
    state.naming_suspects([&] { state.device->enter(); });
  } catch (...) {
    if (is_profiled_) end_profiler_range();
    throw;
  }
  lock.release();
  lock_owners(footprints);
}

call_locks::~call_locks() {
  unlock_owners(footprints_);
  if (is_profiled_) end_profiler_range();
  state_.device->leave();
  state_.mutex.unlock();
}

}  // namespace spanwise::detail
