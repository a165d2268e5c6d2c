// What the C entry points share: the exception barrier, and checks of what C's types cannot
// promise.
#pragma once

#include <spanwise/spanwise.h>
#include <spanwise/detail/memory/queue_call.hpp>
#include <spanwise/detail/operations/element_table.hpp>

struct spanwise_queue {
  spanwise::queue queue;
};

namespace spanwise::detail {

/// Keeps the message of the exception in flight for `spanwise_last_error`, and returns its status.
SPANWISE_API spanwise_status report_current_exception() noexcept;

template <class Body>
spanwise_status with_status(Body body) noexcept {
  try {
    body();
    return SPANWISE_OK;
  } catch (...) {
    return report_current_exception();
  }
}

/// Checks the arguments of one C function, and names it in messages.
struct c_arguments {
  const char* function;

  template <class T>
  T& required(T* pointer, const char* name) const {
    if (pointer == nullptr) refuse(errc::invalid_argument, function, ": ", name, " is null");
    return *pointer;
  }

  const queue& queue_of(const spanwise_queue* handle) const {
    return required(handle, "queue").queue;
  }

  /// The C enumerations have the numbers of the C++ ones.
  template <class Enum>
  Enum enumerator(std::int32_t value, Enum last, const char* owner, const char* field) const {
    if (value < 0 || value > static_cast<int>(last))
      refuse(errc::invalid_argument, function, ": ", owner, field, " is ", value,
             "; it must be from 0 to ", static_cast<int>(last));
    return static_cast<Enum>(value);
  }

  element_type type_of(spanwise_type type, const char* name) const {
    if ((type < SPANWISE_F64 || type > SPANWISE_F16) && type != SPANWISE_C64 &&
        type != SPANWISE_C32)
      refuse(errc::invalid_argument, function, ": ", name, "->type is ", type,
             "; it must be from 0 to 3, or 7 or 8");
    return static_cast<element_type>(type);
  }

  footprint footprint_of(const spanwise_vector* vector, use purpose, const char* name) const;
  /// Of rank 2 if there is exactly one matrix.
  footprint footprint_of(const spanwise_matrix* matrix, use purpose, const char* name) const;

  /// Throws unless `type` is the one needed.
  void require_type(spanwise_type type, const char* name, element_type needed) const;
};

}  // namespace spanwise::detail
