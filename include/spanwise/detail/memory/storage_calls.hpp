// What arrays, mirrors and host views ask of the runtime's `storage`.
#pragma once

#include <exception>
#include <memory>
#include <span>

#include <spanwise/detail/contract/footprint.hpp>
#include <spanwise/queue.hpp>

namespace spanwise::detail {

SPANWISE_API std::shared_ptr<storage> make_storage(const queue& home,
                                                   std::span<const index_t> extents,
                                                   std::size_t element_bytes);
/// For a table that was just made. Unlike the host's access, this may happen in a recording.
SPANWISE_API void set_first_values(storage* memory, const void* values);
/// For storage that was just made: its device memory will be such that other processes can map it.
SPANWISE_API void make_shareable(storage* memory);
SPANWISE_API void make_pinned(storage* memory);
SPANWISE_API void prefetch(storage* memory);

/// What the host may do with an array's host memory without telling the runtime.
enum class host_access : int { none, read, write };

inline constexpr host_access unrestricted_access = host_access::write;

/// Makes the host's values current, and returns their address.
SPANWISE_API void* acquire_on_host(storage* memory, use purpose);
/// The same for a host view that has lost its access.
SPANWISE_API void regain_access(storage* memory, use purpose);
/// Changes atomically, and lives as long as the storage.
SPANWISE_API const host_access* access_of(const storage* memory);

/// Names an `array` variable, so that a recording can tell when it holds other memory.
using variable_id = std::uint64_t;

/// For an assignment of `incoming` to the variable `target`, which held `outgoing`.
SPANWISE_API void note_assignment(variable_id& target, storage* outgoing, storage* incoming);
SPANWISE_API variable_id variable_of(const storage* memory);
/// Throws if this thread is recording, and the array is older than the recording.
SPANWISE_API void refuse_recorded_resize(const storage* memory);

/// Finds out whether the caller's container still has the memory that it lent.
struct lender {
  /// 0 if `container` no longer has it, and otherwise a number for the member that does, which is
  /// most likely `hint`.
  variable_id (*locate)(const void* container, const void* data, index_t size,
                        variable_id hint) = nullptr;
  const void* container = nullptr;
};

/// Throws unless the `size` elements at `host` are dense.
SPANWISE_API void lend_host_memory(storage* memory, const void* host, index_t size, bool is_dense,
                                   lender from);
/// Brings the values home, and lets go of the host memory even if that fails. If that memory is
/// gone, throws rather than lose newer values silently.
SPANWISE_API void return_host_memory(const std::shared_ptr<storage>& memory);

/// For a destructor that throws, unless it runs because another exception is on its way.
class closing_step {
 public:
  void operator()(const auto& step) const {
    try {
      step();
    } catch (...) {
      if (std::uncaught_exceptions() == exceptions_before_) throw;
    }
  }

 private:
  int exceptions_before_ = std::uncaught_exceptions();
};

/// Calls `step` for every one of `items`, and then throws the first failure.
void for_each_despite_failures(const auto& items, const auto& step) {
  std::exception_ptr first;
  for (const auto& one : items) {
    try {
      step(one);
    } catch (...) {
      if (!first) first = std::current_exception();
    }
  }
  if (first) std::rethrow_exception(first);
}

/// Only a container that can be resized can lose its memory while it lives.
template <class Container>
lender lender_of(const Container& container) {
  if constexpr (requires(Container& own) { own.resize(0); }) {
    return {[](const void* given, const void* data, index_t size, variable_id) -> variable_id {
              const std::span now(*static_cast<const Container*>(given));
              return now.data() == data && std::cmp_equal(now.size(), size) ? 1 : 0;
            },
            &container};
  } else {
    return {};
  }
}

}  // namespace spanwise::detail
