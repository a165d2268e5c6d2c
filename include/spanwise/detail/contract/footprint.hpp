// An argument's memory with its type erased, and what a call does with it.
#pragma once

#include <spanwise/point.hpp>

namespace spanwise::detail {

class storage;

enum class memory_kind { array, host, device };

/// What a call does with memory, which decides what must be copied first.
enum class use {
  read,
  overwrite,          ///< Certainly writes every element, and reads none.
  partial_overwrite,  ///< Means to replace the elements, but may skip some or read them.
  update,
};

struct footprint {
  memory_kind kind;
  storage* owner;       ///< Of an array.
  const void* foreign;  ///< Of the other kinds. A call sets an array's to its host memory, if any.
  index_t offset;       ///< In elements.
  index_t element_bytes;
  use purpose;
  int rank;
  int unit_axis;  ///< Whose stride the view's type takes to be 1, or -1.
  index_t extents[max_rank];
  index_t strides[max_rank];  ///< The call changes these if it packs host memory.
  int argument;               ///< Counted from 1, for messages.
  const char* name;           ///< Used in messages in place of the number, if not null.
  void* data;                 ///< Set by the call: the first element, on the queue's device.
  /// An earlier footprint of the same memory, which stands for this one too.
  const footprint* twin;
  int fused_kernel;
  bool is_touched_once;      ///< Then it can as well stay in memory that is slow to reach.
  bool is_pick_list;         ///< Whether its entries choose chunks of the footprint before it.
  const void* picked_split;  ///< If so: null, or the same for all splits into the same chunks.
};

/// For footprints of one axis and one size.
inline bool same_elements(const footprint& first, const footprint& second) {
  return first.kind == second.kind && first.owner == second.owner &&
         first.element_bytes == second.element_bytes && first.strides[0] == second.strides[0] &&
         first.foreign == second.foreign && first.offset == second.offset;
}

}  // namespace spanwise::detail
