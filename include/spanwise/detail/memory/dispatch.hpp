// The runtime's half of starting a kernel. The other half is in offload/.
#pragma once

#include <exception>

#include <spanwise/detail/memory/queue_call.hpp>

namespace spanwise::detail {

struct kernel_size {
  index_t teams;
  index_t host_units;
  std::size_t scratch_bytes = 0;
};

/// The `part`-th of `parts` nearly equal blocks of [0, count).
constexpr range block_of(index_t count, index_t part, index_t parts) {
  const index_t size = count / parts, longer = count % parts;
  const index_t begin = part * size + smaller(part, longer);
  return {begin, begin + size + (part < longer ? 1 : 0)};
}

/// Of what the blocks of one kernel throw on their threads, keeps the lowest block's.
class SPANWISE_API first_exception {
 public:
  /// For a handler.
  void keep(index_t block_begin) noexcept;
  void rethrow() const;

 private:
  std::exception_ptr exception_;
  index_t block_begin_ = 0;
};

using block_function = void (*)(const void* context, index_t begin, index_t end);

/// Gives each host thread one block of [0, count), in the contract's floating-point mode.
/// If blocks throw, so does this, with the first one's exception.
SPANWISE_API void run_on_host_threads(index_t count, block_function function, const void* context);

/// Throws if the device's teams have less scratch than a launch needs.
SPANWISE_API void require_scratch(queue_call& call, std::size_t scratch_bytes);

using work_starter = void (*)(queue_call& call, const void* work);

/// Counts a launch and starts it, or keeps a copy of the work's bytes if the queue is recording.
SPANWISE_API void enqueue(queue_call& call, work_starter start, const void* work,
                          std::size_t bytes);

/// `work(call)` starts one launch.
template <class Work>
void enqueue(queue_call& call, const Work& work) {
  static_assert(std::is_trivially_copyable_v<Work> && alignof(Work) <= 256);
  const work_starter start = [](queue_call& now, const void* bytes) {
    (*static_cast<const Work*>(bytes))(now);
  };
  enqueue(call, start, &work, sizeof work);
}

/// The items that one team of a merged kernel runs.
struct alignas(8) merged_share {
  static constexpr unsigned items = 1024;
  unsigned launch, first;
};

/// The two ways to start a launch that a recording has put off.
struct deferred_starters {
  work_starter alone;
  /// `table` has the bytes of the launches. It and the teams' shares are on the device.
  void (*merged)(queue_call& call, const void* table, const merged_share* shares, index_t teams);
};

SPANWISE_API bool may_defer(queue_call& call);

/// Lets the recording merge a launch with others of its kernel. The launch must use no memory but
/// the call's footprints.
SPANWISE_API void defer(queue_call& call, deferred_starters starters, const void* launch,
                        std::size_t bytes, index_t items);

/// While one of these lives, the thread's next target region belongs to the call's queue.
class SPANWISE_API region_launch {
 public:
  region_launch(queue_call& call, std::size_t scratch_bytes, bool may_split_teams = false);
  ~region_launch();
  region_launch(const region_launch&) = delete;
  region_launch& operator=(const region_launch&) = delete;

  /// For a handler in a region on an emulated device: keeps the exception for `confirm`.
  static void keep_exception(region_launch* launch, index_t block_begin) noexcept;

  /// Throws if the region could not be started. It never runs on the host instead.
  void confirm() const;

  queue_call& call;
  std::size_t scratch_bytes;
  bool may_split_teams;
  bool intercepted = false;
  std::exception_ptr failure;
  first_exception thrown_by_body;
};

}  // namespace spanwise::detail
