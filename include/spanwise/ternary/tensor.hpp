// These are the arguments of the ternary operations. Their element types are run-time values, so
// that each operation is one compiled function for every mixture of them.
#pragma once

#include <spanwise/detail/operations/ternary_tensor.hpp>

namespace spanwise::ternary {

/// This is an argument that a ternary operation reads. An array, a part, a view or a host container
/// converts to it.
///
/// The elements along its last axis must be adjacent; the other axes may have any strides. Leading
/// axes of extent 1 may be left out, so a vector serves as a matrix of one row.
class input {
 public:
  /// Stands for an optional argument that is not given.
  input() = default;

  /// Refers to `memory`, whose elements are float, bf16, f16, int8_t, uint8_t or int32_t.
  template <detail::has_elements Memory>
  input(Memory&& memory)
      : contents_(detail::tensor_of(as_part(std::forward<Memory>(memory)),
                                    spanwise::detail::use::read)) {}

 private:
  friend struct spanwise::detail::internals;
  detail::tensor contents_;
};

/// This is an argument that a ternary operation overwrites. It has the rules of an `input`.
class output {
 public:
  /// Refers to `memory`, which must not be const.
  template <detail::has_elements Memory>
  output(Memory&& memory)
      : contents_(detail::tensor_of(as_part(memory), spanwise::detail::use::overwrite)) {
    static_assert(!std::is_const_v<typename decltype(as_part(memory))::element_type>,
                  "spanwise: an output must not be const");
  }

 private:
  friend struct spanwise::detail::internals;
  output() = default;

  detail::tensor contents_;
};

}  // namespace spanwise::ternary
