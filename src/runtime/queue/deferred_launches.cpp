#include "src/runtime/queue/deferred_launches.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "src/runtime/memory/host_memory.hpp"
#include "src/runtime/memory/overlap.hpp"

namespace spanwise::detail {

deferred_launches::~deferred_launches() {
  for (const auto& [memory, source] : tables_)
    if (memory != nullptr) state_of(queue_).release(memory);
}

int deferred_launches::wave_for(std::span<const footprint> footprints) {
  const auto listed = [&](std::uintptr_t address) {
    const auto next = uses_.upper_bound(address);
    return uses_.emplace_hint(next, address,
                              next == uses_.begin() ? last_uses{} : std::prev(next)->second);
  };
  const auto for_each_stretch = [&](const auto& visit) {
    for (const footprint& memory : footprints) {
      if (memory.data == nullptr) continue;
      const auto first = std::bit_cast<std::uintptr_t>(memory.data);
      const auto end = listed(first + static_cast<std::uintptr_t>(spanned_bytes(memory)));
      for (auto stretch = listed(first); stretch != end; ++stretch)
        visit(stretch->second, memory.purpose != use::read);
    }
  };
  int wave = 1;
  for_each_stretch([&](const last_uses& last, bool writes) {
    wave = std::max({wave, last.written + 1, writes ? last.read + 1 : 0});
  });
  for_each_stretch([&](last_uses& last, bool writes) {
    int& own = writes ? last.written : last.read;
    own = std::max(own, wave);
  });
  return wave;
}

void deferred_launches::add(const queue_call& call, deferred_starters starters,
                            std::span<const std::byte> launch, index_t items) {
  if (items == 0) return;
  // One launch can span the stretches of all the others, so their number needs a bound.
  constexpr int most_waiting = 8192;
  if (waiting_ == most_waiting) start_all();
  const batch_key key{wave_for(call.footprints()), std::bit_cast<std::uintptr_t>(starters.merged)};
  batch& own =
      batches_.try_emplace(key, batch{starters, call.name().text(), call.team_size}).first->second;
  own.launches.insert(own.launches.end(), launch.begin(), launch.end());
  for (unsigned first = 0; first < items; first += merged_share::items)
    own.shares.push_back({own.count, first});
  ++own.count;
  ++waiting_;
}

void deferred_launches::start(batch& launches) {
  queue_call call(queue_, std::string_view(launches.name), {});
  call.team_size = launches.team_size;
  queue_state& state = call.state();
  const std::size_t bytes = launches.launches.size();
  if (launches.count == 1) {
    const std::unique_ptr<void, void (*)(void*)> aligned(allocate_host_memory(bytes),
                                                         release_host_memory);
    if (!aligned) throw std::bad_alloc();
    std::memcpy(aligned.get(), launches.launches.data(), bytes);
    return launches.starters.alone(call, aligned.get());
  }
  auto& [table, source] = tables_.emplace_back(nullptr, std::move(launches.launches));
  const std::span shares = std::as_bytes(std::span(launches.shares));
  source.resize(divide_rounding_up(std::ssize(source), alignof(merged_share)) *
                alignof(merged_share));
  const std::size_t shares_offset = source.size();
  source.insert(source.end(), shares.begin(), shares.end());
  table = state.allocate(source.size(), call.name(), reuse::by_pool);
  state.upload(table, source.data(), source.size(), call.name());
  const void* const first_share = static_cast<const std::byte*>(table) + shares_offset;
  launches.starters.merged(call, table, static_cast<const merged_share*>(first_share),
                           std::ssize(launches.shares));
}

void deferred_launches::start_all() {
  if (batches_.empty()) return;
  // Starting a kernel comes back here, and must find nothing.
  std::map<batch_key, batch> all = std::exchange(batches_, {});
  uses_.clear();
  waiting_ = 0;
  try {
    for (auto& [key, launches] : all) start(launches);
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }
}

void deferred_launches::close() {
  is_open_ = false;
  start_all();
}

void deferred_launches::finish() {
  if (failure_) std::rethrow_exception(failure_);
  close();
}

}  // namespace spanwise::detail
