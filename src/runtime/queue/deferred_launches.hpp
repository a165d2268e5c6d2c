// The small launches that a recording has put off, so as to merge those of one kernel that share no
// memory. Each belongs to the earliest wave that comes after all that it depends on.
#pragma once

#include <map>
#include <vector>

#include <spanwise/detail/memory/dispatch.hpp>

#include "src/runtime/queue/queue_state.hpp"

namespace spanwise::detail {

class deferred_launches {
 public:
  explicit deferred_launches(const queue& where) : queue_(where) {}
  ~deferred_launches();
  deferred_launches(const deferred_launches&) = delete;
  deferred_launches& operator=(const deferred_launches&) = delete;

  bool is_open() const { return is_open_; }
  void add(const queue_call& call, deferred_starters starters, std::span<const std::byte> launch,
           index_t items);

  /// Gives them to the queue. Any other work must do this first.
  void start_all();
  /// The same, and puts off no more, because the caller may add work that spanwise cannot see.
  void close();
  /// For the end of the recording. Throws if any were lost, even if the caller caught that before.
  void finish();

 private:
  /// The last waves that use the memory from an address to the next one that is listed.
  struct last_uses {
    int written = 0, read = 0;
  };
  struct batch {
    deferred_starters starters;
    std::string name;
    int team_size;
    unsigned count = 0;
    std::vector<std::byte> launches{};
    std::vector<merged_share> shares{};
  };
  using batch_key = std::pair<int, std::uintptr_t>;  ///< The wave and the kernel.

  int wave_for(std::span<const footprint> footprints);
  void start(batch& launches);

  queue queue_;
  bool is_open_ = true;
  std::exception_ptr failure_;
  int waiting_ = 0;
  std::map<std::uintptr_t, last_uses> uses_;
  std::map<batch_key, batch> batches_;
  std::vector<std::pair<void*, std::vector<std::byte>>>
      tables_;  ///< On the device, and their sources.
};

}  // namespace spanwise::detail
