#include "src/runtime/queue/recorded_work.hpp"

#include <algorithm>

#include <spanwise/recording.hpp>

#include "src/runtime/memory/storage.hpp"

namespace spanwise {
namespace detail {

recorded_work::~recorded_work() {
  for (const temporary& block : temporaries_) state_.release(block.memory);
}

void recorded_work::record(const std::function<void()>& give_work) {
  const held_queue held(state_);
  state_.refuse_while_recording("start another recording");
  const std::int64_t launches_before = state_.counters.launches;
  is_graph_ = state_.device->begin_capture();
  state_.recording = this;
  std::exception_ptr failure;
  try {
    give_work();
  } catch (...) {
    failure = std::current_exception();
  }
  state_.recording = nullptr;
  launches_ = std::exchange(state_.counters.launches, launches_before) - launches_before;
  try {
    graph_ = state_.device->end_capture();
  } catch (const error&) {
    if (!failure) throw;
  }
  if (failure) std::rethrow_exception(failure);
}

void recorded_work::replay() {
  const label name("replay");
  const queue_call whole(queue_, name, {});
  state_.refuse_while_recording("replay a recording");
  lock_owners(std::span(arrays_));
  try {
    replay_with_arrays_locked(name);
  } catch (...) {
    for (const array_use& array : arrays_)
      if (array.is_written) array.owner->mark_partly_written();
    unlock_owners(std::span(arrays_));
    throw;
  }
  unlock_owners(std::span(arrays_));
}

void recorded_work::replay_with_arrays_locked(const label& name) {
  for (const array_use& array : arrays_)
    if (array.is_mirror && array.owner->lent_memory() == nullptr)
      refuse(errc::invalid_argument, "replay: the recording uses a mirror of ",
             array.owner->bytes(), " bytes, which has ended");
  for (const array_use& array : arrays_)
    array.owner->prepare_for(state_, array.replaced ? &*array.replaced : nullptr, name);

  if (reports_faults_) state_.faults.resume_watching(&state_.control->faults);
  if (graph_) state_.launch(name, [this] { graph_->start(); });
  for (const named_step& step : steps_) {
    queue_call call(queue_, std::string_view(step.name), {});
    step.run(call);
  }
  state_.counters.launches += launches_;
  for (const array_use& array : arrays_)
    if (array.is_written) array.owner->mark_written_by(state_);
}

void recorded_work::add_step(const label& name, std::function<void(queue_call&)> step) {
  steps_.push_back({name.text(), std::move(step)});
}

void recorded_work::note_use(const footprint& memory, bool replaces) {
  auto known = std::ranges::find(arrays_, memory.owner,
                                 [](const array_use& array) { return array.owner.get(); });
  if (known == arrays_.end())
    known = arrays_.insert(
        known, {memory.owner->shared_from_this(), replaces ? std::optional(memory) : std::nullopt,
                memory.owner->lent_memory() != nullptr, false});
  known->is_written = known->is_written || memory.purpose != use::read;
}

void* recorded_work::take_temporary(std::size_t bytes, const label& purpose) {
  for (temporary& block : temporaries_) {
    if (block.is_taken || block.bytes < bytes) continue;
    block.is_taken = true;
    return block.memory;
  }
  bytes = std::max<std::size_t>(bytes, 1);  // The pool tells blocks apart by their addresses.
  temporaries_.reserve(temporaries_.size() + 1);
  temporaries_.push_back({state_.allocate(bytes, purpose, reuse::by_pool), bytes, true});
  return temporaries_.back().memory;
}

void recorded_work::give_back_temporary(void* memory) noexcept {
  std::ranges::find(temporaries_, memory, &temporary::memory)->is_taken = false;
}

}  // namespace detail

recording::recording(const queue& where, void (*call)(void*), void* function)
    : work_(std::make_shared<detail::recorded_work>(where)) {
  work_->record([=] { call(function); });
}

void recording::replay() const { work_->replay(); }

bool recording::is_graph() const { return work_->is_graph(); }

}  // namespace spanwise
