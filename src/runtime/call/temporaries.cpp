#include <spanwise/detail/memory/temporaries.hpp>

#include "src/runtime/queue/recorded_work.hpp"

namespace spanwise::detail {

temporaries::temporaries(queue_state& state)
    : state_(state), arena_mark_(state.arena.used), zeros_mark_(state.zeros.used) {}

temporaries::~temporaries() {
  for (void* memory : blocks_) {
    if (state_.recording != nullptr) {
      state_.recording->give_back_temporary(memory);
    } else {
      state_.pool.release(*state_.device, memory);
    }
  }
  state_.arena.used = arena_mark_;
  state_.zeros.used = zeros_mark_;
}

void* temporaries::take(std::size_t bytes, const label& purpose) {
  recorded_work* const recording = state_.recording;
  if (recording == nullptr)
    if (void* const memory = state_.arena.take(bytes)) return memory;
  blocks_.reserve(blocks_.size() + 1);
  return blocks_.emplace_back(recording != nullptr
                                  ? recording->take_temporary(bytes, purpose)
                                  : state_.allocate(bytes, purpose, reuse::by_driver_if_able));
}

void* temporaries::take_zeros(std::size_t bytes, const label& purpose) {
  // A replay that fails halfway would leave them spoilt unnoticed.
  if (state_.recording != nullptr) return nullptr;
  if (!state_.zeros_are_clean) {
    if (state_.zeros.used != 0) return nullptr;
    state_.fill_zero(state_.zeros.base, state_.zeros.capacity, purpose);
    state_.zeros_are_clean = true;
  }
  return state_.zeros.take(bytes);
}

void temporaries::spoil_zeros() noexcept {
  if (state_.zeros.used != zeros_mark_) state_.zeros_are_clean = false;
}

}  // namespace spanwise::detail
