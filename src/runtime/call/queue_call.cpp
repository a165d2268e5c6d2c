#include <spanwise/detail/memory/queue_call.hpp>

#include <algorithm>

#include "src/runtime/call/footprint_checks.hpp"
#include "src/runtime/memory/packing.hpp"
#include "src/runtime/memory/storage.hpp"
#include "src/runtime/queue/recorded_work.hpp"

namespace spanwise::detail {

namespace {

bool is_host_memory(const footprint& memory) { return memory.kind == memory_kind::host; }

bool is_suspected(const footprint& memory) {
  return memory.owner != nullptr && !memory.owner->suspected.empty();
}

/// Whether none of the part's old values is needed. Another part of the same array needs them all.
bool replaces(const footprint& memory, std::span<const footprint> all) {
  return memory.purpose == use::overwrite && std::ranges::none_of(all, [&](const footprint& other) {
           return other.owner == memory.owner && &other != &memory && other.twin != &memory;
         });
}

/// Every output depends on every input, and on whether the call's own kernels fail.
void pass_suspicions_on(std::span<const footprint> footprints, suspicions inherited) {
  for (const footprint& memory : footprints)
    if (is_array_in_use(memory) && (memory.purpose == use::read || memory.purpose == use::update))
      inherited.add(memory.owner->suspected);
  for (const footprint& memory : footprints) {
    if (!is_array_in_use(memory) || memory.purpose == use::read) continue;
    suspicions& own = memory.owner->suspected;
    if (memory.purpose == use::overwrite &&
        std::cmp_equal(element_count(memory) * memory.element_bytes, memory.owner->bytes())) {
      own.clear();
    } else if (memory.purpose != use::update) {
      own.forgive_told();
    }
    own.add(inherited);
  }
}

void check_held(queue_state& state, const label& name, std::span<footprint> footprints) {
  // An array can overlap host memory, and mirrors can overlap each other.
  const bool uses_host_memory = std::ranges::any_of(footprints, is_host_memory);
  for (footprint& memory : footprints)
    if (memory.owner != nullptr)
      memory.foreign = uses_host_memory || memory.owner->has_aliases()
                           ? memory.owner->known_host_address()
                           : nullptr;
  state.picks.link(state, name, footprints);
  check_footprints(state, name, footprints);
}

}  // namespace

void check_call(const queue& where, const label& name, std::span<footprint> footprints) {
  queue_state& state = state_of(where);
  const call_locks locks(state, name, footprints);
  check_held(state, name, footprints);
}

queue_call::queue_call(const queue& where, label name, std::span<footprint> footprints)
    : state_(state_of(where)),
      name_(name),
      footprints_(footprints),
      on_host_(state_.on_host()),
      locks_(state_, name_, footprints),
      temporaries_(state_),
      host_(state_, name_) {
  check_held(state_, name_, footprints_);
  try {
    for (footprint& memory : footprints_) place(memory);
  } catch (...) {
    abandon();
    throw;
  }
}

queue_call::~queue_call() {
  if (!is_finished_) abandon();
}

void queue_call::abandon() noexcept {
  temporaries_.spoil_zeros();
  for (const footprint& memory : footprints_)
    if (is_array_in_use(memory) && memory.purpose != use::read) memory.owner->prefer_host();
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
            : memory.owner->prepare_for(state_, replaces(memory, footprints_) ? &memory : nullptr,
                                        name_);
    memory.data = first + memory.offset * memory.element_bytes;
  } else if (memory.kind == memory_kind::device || on_host_) {
    memory.data = first_foreign_byte(memory);
  } else {
    host_.stage(memory, temporaries_);
  }
}

void queue_call::finish() {
  if (state_.recording != nullptr) {
    for (const footprint& memory : footprints_)
      if (is_array_in_use(memory))
        state_.recording->note_use(memory, replaces(memory, footprints_));
    is_finished_ = true;
    return;
  }
  if (sink_.record != nullptr || std::ranges::any_of(footprints_, is_suspected)) {
    suspicions own;
    if (sink_.record != nullptr) own.add(state_.faults.suspicion_of(sink_));
    pass_suspicions_on(footprints_, std::move(own));
  }
  for (const footprint& memory : footprints_) {
    if (!is_array_in_use(memory)) continue;
    if (memory.purpose != use::read) {
      memory.owner->mark_written_by(state_);
    } else if (memory.foreign != nullptr && is_written_through_alias(memory, footprints_)) {
      memory.owner->prefer_host();
    }
  }
  for (const footprint& memory : footprints_)
    if (is_array_in_use(memory)) memory.owner->refresh_unguarded_pointers(name_);
  if (std::ranges::any_of(footprints_, is_host_memory)) host_.bring_results_back();
  is_finished_ = true;
}

void* queue_call::temporary(std::size_t bytes) { return temporaries_.take(bytes, name_); }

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

void* queue_call::borrow_zeros(std::size_t bytes) {
  void* const kept = temporaries_.take_zeros(bytes, name_);
  return kept != nullptr ? kept : zeroed_temporary(bytes);
}

fault_sink queue_call::watch_for_faults() {
  if (sink_.record != nullptr) return sink_;
  sink_ = state_.faults.watch(name_.text(), state_.recording != nullptr);
  if (const auto list = std::ranges::find_if(footprints_, &footprint::is_pick_list);
      list != footprints_.end() && list->data != nullptr)
    state_.faults.note_picks(sink_, {list->owner->weak_from_this(),
                                     static_cast<const index_t*>(list->data), list->extents[0]});
  if (state_.recording != nullptr) state_.recording->note_watched(sink_);
  return sink_;
}

int queue_call::keep_text(std::string_view text) {
  watch_for_faults();
  return state_.faults.keep_text(text, state_.recording != nullptr);
}

void* queue_call::lend_stream() {
  if (state_.recording != nullptr && !state_.recording->is_graph())
    refuse(errc::invalid_argument, name_.text(), ": the caller's own work cannot be recorded on ",
           state_.device_name(), ", where recordings are not graphs",
           state_.is_profiled() ? " under SPANWISE_PROFILE" : "");
  if (state_.recording != nullptr) state_.recording->deferred.close();
  return state_.device->native_stream();
}

std::size_t queue_call::take_bytes_moved() {
  if (!state_.is_profiled() || std::exchange(has_counted_bytes_, true)) return 0;
  index_t bytes = 0;
  for (const footprint& memory : footprints_) {
    index_t count = element_count(memory);
    // Of picked elements, only the list's count.
    if (&memory != &footprints_.back() && (&memory)[1].is_pick_list && memory.rank == 1)
      count = std::min(count, (&memory)[1].extents[0]);
    const bool is_repeated_list =
        memory.is_pick_list &&
        std::ranges::any_of(footprints_.first(&memory - footprints_.data()),
                            [&](const footprint& earlier) { return same_part(earlier, memory); });
    if (!is_repeated_list)
      bytes += count * memory.element_bytes * (memory.purpose == use::update ? 2 : 1);
  }
  return static_cast<std::size_t>(bytes);
}

unsigned* queue_call::arrival_counter() { return &state_.control->arrival_counter; }

}  // namespace spanwise::detail
