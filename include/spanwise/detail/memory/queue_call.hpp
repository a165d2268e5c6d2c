// One call's use of a queue: the checks, the copies and the temporary memory.
#pragma once

#include <spanwise/array.hpp>
#include <spanwise/detail/memory/host_arguments.hpp>

namespace spanwise::detail {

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

/// Where the device finds a footprint that a call has accepted.
template <class T, int Rank, class Layout>
view<T, Rank, Layout> view_of(const footprint& memory) {
  mapping<Rank, Layout> map;
  for (int axis = 0; axis < Rank; ++axis) {
    map.extents[axis] = memory.extents[axis];
    map.strides[axis] = memory.strides[axis];
  }
  return internals::make<view<T, Rank, Layout>>(static_cast<T*>(memory.data), map);
}

/// Holds the queue and the arrays of one call for this thread, and makes the device its current
/// one.
class SPANWISE_API call_locks {
 public:
  /// First makes sure that no other copy of the memory is newer than the one that will be used.
  call_locks(queue_state& state, const label& name, std::span<const footprint> footprints);
  ~call_locks();
  call_locks(const call_locks&) = delete;
  call_locks& operator=(const call_locks&) = delete;

 private:
  queue_state& state_;
  std::span<const footprint> footprints_;
  bool is_profiled_ = false;
};

/// Throws as a `queue_call` would, but moves nothing. An operation of several launches needs this
/// before the first of them writes.
SPANWISE_API void check_call(const queue& where, const label& name,
                             std::span<footprint> footprints);

/// The constructor checks the footprints and makes them current on the device; the caller then
/// enqueues its kernels and calls `finish`. Calls may nest.
class SPANWISE_API queue_call {
 public:
  /// Throws, with nothing changed, on a bad size, an overlap or another device's memory.
  queue_call(const queue& where, label name, std::span<footprint> footprints);
  ~queue_call();
  queue_call(const queue_call&) = delete;
  queue_call& operator=(const queue_call&) = delete;

  /// Records what was written. If an argument is host memory, copies it back and waits.
  void finish();

  /// Uninitialised device memory, aligned to 256 bytes, for kernels enqueued in this call.
  void* temporary(std::size_t bytes);
  void* zeroed_temporary(std::size_t bytes);
  /// The same, for kernels that leave it all zero again. A small block then needs no clearing.
  void* borrow_zeros(std::size_t bytes);

  /// Lets this call's kernels report faults, which the next wait throws.
  fault_sink watch_for_faults();
  /// Keeps a text until that wait, and returns the number for `fault_sink::report_failure`.
  int keep_text(std::string_view text);

  /// A word in device memory that is zero now, and that kernels must leave zero.
  unsigned* arrival_counter();
  unsigned* completion_flag() { return host_.completion_flag(); }
  delivery request_delivery() { return host_.request_delivery(); }

  /// The queue's stream, for work that spanwise does not see. Throws if that would be lost.
  void* lend_stream();

  /// For a profile: the footprints' bytes at the first call, and 0 at later ones.
  std::size_t take_bytes_moved();

  const label& name() const { return name_; }
  bool on_host() const { return on_host_; }
  queue_state& state() const { return state_; }
  std::span<const footprint> footprints() const { return footprints_; }

  /// The threads of a team that the caller asked for, where its kernel allows any, or 0.
  int team_size = 0;
  /// While this is set, a kernel that takes many registers clears it, and does not start.
  bool declines_heavy_kernel = false;

 private:
  void place(footprint& memory);
  void abandon() noexcept;

  queue_state& state_;
  label name_;
  std::span<footprint> footprints_;
  bool on_host_, is_finished_ = false, has_counted_bytes_ = false;
  fault_sink sink_;
  call_locks locks_;
  temporaries temporaries_;
  host_arguments host_;
};

/// `left * right`; throws `errc::overflow`, naming the call, if that does not fit.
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
