// One call's use of a queue: the checks, the copies and the temporary memory.
#pragma once

#include <source_location>
#include <vector>

#include <spanwise/array.hpp>

namespace spanwise::detail {

/// An argument's memory with its type erased.
struct footprint {
  memory_kind kind;
  storage* owner;
  const void* foreign;
  index_t offset;
  index_t element_bytes;
  use purpose;
  int rank;
  int unit_axis;  ///< Whose stride the view's type takes to be 1, or -1.
  index_t extents[max_rank];
  index_t strides[max_rank];  ///< The operation changes these if it stages host memory.
  int argument;               ///< Counted from 1, for messages.
  const char* name;           ///< Used in messages in place of the number, if not null.
  void* data;                 ///< Set by the operation: the first element, on the queue's device.
  /// In a fused launch, an earlier footprint of the same memory, which stands for this one too.
  const footprint* twin;
  int fused_kernel;
};

/// `use::overwrite` promises that every element of the part will be written.
template <class T, int Rank, class Layout>
footprint footprint_of(const part_of<T, Rank, Layout>& part, use purpose,
                       const char* name = nullptr) {
  const location& where = internals::contents(part);
  footprint result{};
  result.kind = where.kind;
  result.owner = where.owner.get();
  result.foreign = where.foreign;
  result.offset = where.offset;
  result.element_bytes = sizeof(T);
  result.purpose = purpose;
  result.rank = Rank;
  result.unit_axis = unit_axis<Rank, Layout>;
  result.name = name;
  for (int axis = 0; axis < Rank; ++axis) {
    result.extents[axis] = part.extent(axis);
    result.strides[axis] = part.stride(axis);
  }
  return result;
}

/// Where the device finds a footprint that an operation has accepted.
template <class T, int Rank, class Layout>
view<T, Rank, Layout> view_of(const footprint& memory) {
  mapping<Rank, Layout> map;
  for (int axis = 0; axis < Rank; ++axis) {
    map.extents[axis] = memory.extents[axis];
    map.strides[axis] = memory.strides[axis];
  }
  return internals::make<view<T, Rank, Layout>>(static_cast<T*>(memory.data), map);
}

/// What messages call an operation: its name, or else where it was called.
struct label {
  label(const char* text) : name(text) {}
  label(std::string_view text) : name(text) {}
  label(std::source_location caller) : place(caller) {}

  SPANWISE_API std::string text() const;

  std::string_view name;
  std::source_location place;
};

/// A small result that a kernel's last team copies to the host itself.
struct delivery {
  const unsigned* from = nullptr;
  unsigned* to = nullptr;
  int words = 0;
  unsigned* completion = nullptr;  ///< As from `completion_flag`. If null, there is nothing to do.
};

/// The constructor checks the footprints and makes them current on the device; the caller then
/// enqueues its kernels and calls `finish`. Meanwhile the queue and the footprints' arrays are
/// locked for this thread, and the device is its current one. Operations may nest.
class SPANWISE_API queue_call {
 public:
  /// Throws, with nothing changed, on a bad size, an overlap or another device's memory.
  queue_call(const queue& where, label name, std::span<footprint> footprints);
  ~queue_call();
  queue_call(const queue_call&) = delete;
  queue_call& operator=(const queue_call&) = delete;

  /// Records what was written. If an argument is host memory, copies it back and waits.
  void finish();

  /// Uninitialised device memory, aligned to 256 bytes, for kernels enqueued in this operation.
  void* temporary(std::size_t bytes);
  void* zeroed_temporary(std::size_t bytes);

  /// Lets this operation's kernels report faults, which the next wait throws.
  fault_sink watch_for_faults();
  /// Keeps a text until that wait, and returns the number for `fault_sink::report_failure`.
  int keep_text(std::string_view text);

  /// A word in device memory that is zero now, and that kernels must leave zero.
  unsigned* arrival_counter();

  /// For the kernel about to start, if it can tell when all its teams have finished: a word in
  /// which it should then store 1, so that `finish` need not wait for the driver. May be null.
  unsigned* completion_flag();
  /// The same, for a kernel that can also copy one result, which saves the driver's copy.
  delivery request_delivery();

  /// The queue's stream, for work that spanwise does not see. Throws if that would be lost.
  void* lend_stream();

  const label& name() const { return name_; }
  bool on_host() const { return on_host_; }
  queue_state& state() const { return state_; }

 private:
  struct staged_footprint {
    footprint on_host;
    const footprint* on_device;
    std::size_t bytes;
    std::byte* in_mailbox;  ///< Its place there, or null.

    bool needs_copying_back() const {
      return on_host.purpose != use::read && in_mailbox != on_device->data;
    }
  };

  bool replaces(const footprint& memory) const;
  void place(footprint& memory);
  void stage(footprint& memory);
  void bring_results_back();
  unsigned* new_completion_flag();
  bool last_kernel_reports() const;
  void wait_for_results();
  void bring_back(const staged_footprint& staged);
  void abandon() noexcept;
  void release() noexcept;

  queue_state& state_;
  label name_;
  std::span<footprint> footprints_;
  bool on_host_;
  bool is_profiled_ = false, is_finished_ = false;
  std::size_t arena_mark_, mailbox_mark_;
  fault_sink sink_;
  unsigned* completion_flag_ = nullptr;
  std::int64_t launches_at_completion_ = 0;
  std::vector<void*> temporaries_;
  std::vector<staged_footprint> staged_;
};

/// `left * right`; throws `errc::overflow`, naming the operation, if that does not fit.
inline index_t checked_product(const label& name, index_t left, index_t right) {
  index_t result = 0;
  if (__builtin_mul_overflow(left, right, &result))
    refuse(errc::overflow, name.text(), ": the size ", left, " x ", right, " overflows 64 bits");
  return result;
}

/// Uninitialised device memory for `count` values.
template <class T>
T* temporary_for(queue_call& call, index_t count) {
  return static_cast<T*>(call.temporary(checked_product(call.name(), count, sizeof(T))));
}

}  // namespace spanwise::detail
