#include <spanwise/detail/memory/open_loan.hpp>

#include "src/runtime/call/footprint_checks.hpp"
#include "src/runtime/memory/aliases.hpp"
#include "src/runtime/memory/overlap.hpp"
#include "src/runtime/memory/packing.hpp"
#include "src/runtime/memory/storage.hpp"

namespace spanwise::detail {

namespace {

thread_local open_loan* newest_loan = nullptr;

/// Makes `memory` a part of `mirror`, if it lies within that. Loans of one container then share its
/// copy on the device, as they share the container itself on a CPU.
bool place_within(footprint& memory, storage& mirror) {
  const lent_memory& lent = *mirror.lent();
  const index_t distance = first_foreign_byte(memory) - lent.data();
  if (lent.is_dense()) {
    if (distance < 0 || distance % memory.element_bytes != 0 ||
        std::cmp_greater(distance + spanned_bytes(memory), mirror.bytes()))
      return false;
  } else if (distance == 0 && same_shape(memory, lent.on_host())) {
    pack_strides(memory);
  } else {
    return false;
  }
  memory.kind = memory_kind::array;
  memory.owner = &mirror;
  memory.offset = distance / memory.element_bytes;
  return true;
}

}  // namespace

open_loan::open_loan(const queue& where, bool waits) : queue_(where), waits_(waits) {}

void open_loan::mirror_host_memory(const label& name, std::span<footprint> footprints) {
  queue_state& state = state_of(queue_);
  footprints_ = footprints;
  if (state.on_host()) return;
  const held_queue held(state);
  check_footprints(state, name, footprints);
  mirrors_.reserve(footprints.size());
  for (footprint& memory : footprints) {
    if (memory.kind != memory_kind::host || element_count(memory) == 0) continue;
    std::shared_ptr<storage> mirror;
    bool is_written_apart = false;
    for (const std::shared_ptr<storage>& other : storages_over(memory)) {
      const std::lock_guard lock(other->mutex);
      if (mirror || other->mirroring_loans == 0) continue;
      if (&other->pool() == &state.pool && place_within(memory, *other)) {
        mirror = other;
        ++mirror->mirroring_loans;
      }
      is_written_apart = is_written_apart || other->writing_loans != 0;
    }
    if (!mirror) {
      if (is_written_apart && memory.purpose != use::read)
        refuse(errc::overlap, name.text(), ": argument ", memory.argument,
               " is written, and so is a part of it that is still on loan; end that loan first");
      footprint packed = memory;
      mirror = std::make_shared<storage>(state.shared_from_this(), pack_strides(packed));
      mirror->mirroring_loans = 1;
      mirror->borrow_host_memory(memory, {});
      place_within(memory, *mirror);
    }
    mirrors_.push_back(std::move(mirror));
  }
}

void open_loan::begin(queue_call& call) {
  call.finish();
  if (waits_) queue_.wait();
  if (call.state().recording != nullptr) return;
  launches_waited_for_ = call.state().counters.launches;
  for (const footprint& memory : footprints_)
    if (memory.owner != nullptr && memory.purpose != use::read) ++memory.owner->writing_loans;
  call_ = &call;
  older_ = std::exchange(newest_loan, this);
}

void open_loan::resume() const {
  if (call_ == nullptr || recording_serial != 0) return;
  queue_state& state = call_->state();
  settle_other_copies(call_->name(), footprints_);
  for (const footprint& memory : footprints_) {
    if (!is_array_in_use(memory)) continue;
    memory.owner->prepare_for(state, nullptr, call_->name());
    if (memory.purpose != use::read) memory.owner->mark_written_by(state);
  }
  if (waits_ &&
      std::exchange(launches_waited_for_, state.counters.launches) != state.counters.launches)
    state.wait_for_device();
}

void open_loan::resume_all() {
  for (const open_loan* loan = newest_loan; loan != nullptr; loan = loan->older_)
    if (loan->waits_) loan->resume();
}

void open_loan::close() noexcept {
  if (std::exchange(call_, nullptr) == nullptr) return;
  open_loan** link = &newest_loan;
  while (*link != this) link = &(*link)->older_;
  *link = older_;
  for (const footprint& memory : footprints_) {
    if (memory.owner == nullptr || memory.purpose == use::read) continue;
    --memory.owner->writing_loans;
    memory.owner->prefer_device();
  }
}

void open_loan::end() {
  const bool was_open = call_ != nullptr;
  close();
  returned_ = std::exchange(mirrors_, {});
  for_each_despite_failures(returned_, [](const std::shared_ptr<storage>& mirror) {
    if (--mirror->mirroring_loans == 0) return mirror->return_host_memory(false);
    mirror->make_current_on_host(use::read, true);
  });
  for (const footprint& memory : footprints_)
    if (was_open && is_array_in_use(memory))
      memory.owner->refresh_unguarded_pointers("the end of a loan");
}

open_loan::~open_loan() {
  for (const std::shared_ptr<storage>& mirror : mirrors_) --mirror->mirroring_loans;
}

}  // namespace spanwise::detail
