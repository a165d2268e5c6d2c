#include <spanwise/detail/memory/dispatch.hpp>

#include <omp.h>

#include <cstring>

#include <spanwise/detail/contract/ieee_mode.hpp>
#include "src/runtime/memory/host_memory.hpp"
#include "src/runtime/queue/recorded_work.hpp"

namespace spanwise::detail {

void first_exception::keep(index_t block_begin) noexcept {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (exception_ && block_begin_ < block_begin) return;
  exception_ = std::current_exception();
  block_begin_ = block_begin;
}

void first_exception::rethrow() const {
  if (exception_) std::rethrow_exception(exception_);
}

void run_on_host_threads(index_t count, block_function function, const void* context) {
  if (count <= 1) {  // Even a region of one thread costs GCC's runtime a new team.
    const ieee_mode mode;
    if (count == 1) function(context, 0, 1);
    return;
  }
  first_exception thrown;
#pragma omp parallel
  {
    const ieee_mode mode;
    const range block = block_of(count, omp_get_thread_num(), omp_get_num_threads());
    try {
      if (block.begin < block.end) function(context, block.begin, block.end);
    } catch (...) {
      thrown.keep(block.begin);
    }
  }
  thrown.rethrow();
}

void require_scratch(queue_call& call, std::size_t scratch_bytes) {
  queue_state& state = call.state();
  if (scratch_bytes > state.info.max_scratch_bytes)
    refuse(errc::invalid_argument, call.name().text(), ": a team asks for ", scratch_bytes,
           " bytes of scratch, but ", state.device_name(), " offers ",
           state.info.max_scratch_bytes);
}

void enqueue(queue_call& call, work_starter start, const void* work, std::size_t bytes) {
  queue_state& state = call.state();
  const auto run = [start, moved = state.trace ? call.take_bytes_moved() : 0](queue_call& now,
                                                                              const void* given) {
    queue_state& own = now.state();
    try {
      own.launch(now.name(), [&] { start(now, given); }, moved);
    } catch (...) {
      // A body that throws keeps its team from arriving. Only these devices' bodies can.
      if (own.on_host() || own.info.kind == backend::emulated) own.control->arrival_counter = 0;
      throw;
    }
  };
  if (state.recording != nullptr) state.recording->deferred.start_all();
  if (state.recording == nullptr) {
    run(call, work);
  } else if (state.recording->is_graph()) {
    start(call, work);
  } else {
    const std::shared_ptr<void> copy(allocate_host_memory(bytes), release_host_memory);
    if (!copy) throw std::bad_alloc();
    std::memcpy(copy.get(), work, bytes);
    state.recording->add_step(call.name(), [run, copy](queue_call& now) { run(now, copy.get()); });
  }
  ++state.counters.launches;
}

bool may_defer(queue_call& call) {
  recorded_work* const recording = call.state().recording;
  // A profile shows each launch by itself.
  return recording != nullptr && recording->deferred.is_open() && !call.state().is_profiled();
}

void defer(queue_call& call, deferred_starters starters, const void* launch, std::size_t bytes,
           index_t items) {
  call.state().recording->deferred.add(call, starters,
                                       {static_cast<const std::byte*>(launch), bytes}, items);
}

}  // namespace spanwise::detail
