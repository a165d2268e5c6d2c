#include "src/runtime/diagnostics/suspicions.hpp"

#include <algorithm>
#include <thread>

#include "src/runtime/queue/queue_state.hpp"

namespace spanwise::detail {

namespace {

bool is_cleared(const suspicion& one) {
  const watch_period& period = *one.period;
  return period.is_over &&
         (!period.first_failure || one.latest_launch < period.first_failed_launch ||
          (one.launches & period.failed_launches).none() ||
          (period.leaves_values_defined && period.was_told));
}

}  // namespace

void suspicions::add(const suspicion& added) {
  if (is_cleared(added)) return;
  const auto known = std::ranges::find(list_, added.period, &suspicion::period);
  if (known == list_.end()) {
    std::erase_if(list_, is_cleared);
    return list_.push_back(added);
  }
  known->launches |= added.launches;
  known->latest_launch = std::max(known->latest_launch, added.latest_launch);
}

void suspicions::add(const suspicions& others) {
  for (const suspicion& one : others.list_) add(one);
}

void suspicions::forgive_told() {
  std::erase_if(list_,
                [](const suspicion& one) { return one.period->was_told || is_cleared(one); });
}

void suspicions::decide(const queue_state* except) const {
  for (const suspicion& one : list_) {
    watch_period& period = *one.period;
    while (!period.is_over && period.queue_address != except) {
      if (const std::shared_ptr<queue_state> queue = period.queue.lock()) {
        const held_queue held(*queue);
        queue->collect_failures();
      } else {
        std::this_thread::yield();  // The queue's destructor is about to end the period.
      }
    }
  }
}

bool suspicions::is_decided(const queue_state* except) const {
  return std::ranges::all_of(list_, [&](const suspicion& one) {
    return one.period->is_over || one.period->queue_address == except;
  });
}

void suspicions::throw_if_failed(const queue_state* waiting) {
  std::erase_if(list_, is_cleared);
  for (const suspicion& one : list_) {
    watch_period& period = *one.period;
    if (!period.is_over || !period.first_failure ||
        (period.queue_will_tell && period.queue_address == waiting))
      continue;
    period.was_told = true;
    refuse(errc::kernel_failure, period.first_failure->what(),
           "; these values come from failed work, so write them anew with overwrite, fill or copy, "
           "or take them as they are with overwrite_on_host()");
  }
}

}  // namespace spanwise::detail
