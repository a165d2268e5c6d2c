// The kernels of a radix sort. Their memory is on the queue's device.
//
// They move elements of any type as unsigned integers. That breaks no aliasing rule that a compiler
// could act on: within one kernel each array has one type, and kernels are entered through the
// runtime, so no two are ever optimised together.
#pragma once

#include <spanwise/detail/contract/key_kind.hpp>
#include <spanwise/detail/memory/queue_call.hpp>

namespace spanwise::detail::radix {

inline constexpr int digit_bits = 8;

/// Elements of any type in device memory.
struct line {
  void* data;
  index_t size, stride, element_bytes;

  bool is_made_of(index_t word_bytes) const {
    // Sound: only the address's low bits are used.
    return (reinterpret_cast<std::uintptr_t>(data) | element_bytes) % word_bytes == 0;
  }
  /// Whether the passes can move its elements as integers, where they are.
  bool is_dense_words() const {
    return stride == 1 && (element_bytes == 4 || element_bytes == 8) && is_made_of(element_bytes);
  }
};

/// Where a sort, or a pass of one, reads and writes.
struct lines {
  line given, sorted;
};

/// Element i of `to` becomes element `order[i]` of `from`, or element i if there is no order.
void start_copy(queue_call& call, const line& from, const line& to, const index_t* order = nullptr);

/// Returns the `counts` that `start_pass` needs for each of the lowest `places`, in their order.
index_t* prepare_passes(queue_call& call, key_kind kind, int places, const lines& keys,
                        const lines& values);

/// Moves keys and values, which are dense words, into the order of the digit at `place`. There are
/// no values if the sorted ones have 0 bytes. Given values with no data are the keys' positions.
void start_pass(queue_call& call, key_kind kind, int place, const lines& keys, const lines& values,
                index_t* counts);

/// Copies integer keys as 32 bits. One that is no bin's becomes 0, and the first is reported as a
/// fault. `first_bad` is a word of workspace that holds 0.
void start_narrowing(queue_call& call, key_kind kind, const line& keys, index_t bins,
                     std::uint32_t* narrow, index_t* first_bad);

/// Finds where each bin starts among the sorted keys, and where the last ends.
void start_offsets(queue_call& call, const std::uint32_t* sorted, index_t size, index_t bins,
                   index_t* offsets);

}  // namespace spanwise::detail::radix
