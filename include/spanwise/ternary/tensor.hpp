// The arguments of the ternary operations. Their element types are run-time values, so that each
// operation is one compiled function for every mixture of them.
#pragma once

#include <spanwise/detail/memory/queue_call.hpp>
#include <spanwise/detail/operations/element_table.hpp>

namespace spanwise::ternary {
namespace detail {

using spanwise::detail::element_type;

template <class Memory>
concept has_elements = requires(Memory& memory) { as_part(memory); };

struct tensor {
  spanwise::detail::footprint memory{};  ///< Of rank 0 if there is none.
  element_type type = element_type::f32;
  std::shared_ptr<spanwise::detail::storage> owner;
};

template <class T, int Rank, class Layout>
tensor tensor_of(const part_of<T, Rank, Layout>& part, spanwise::detail::use purpose) {
  using value = std::remove_const_t<T>;
  constexpr bool is_taken = spanwise::detail::ternary_elements::has<value>;
  static_assert(is_taken,
                "spanwise: a ternary operation takes float, bf16, f16, int8_t, uint8_t or int32_t");
  if constexpr (is_taken)
    return {footprint_of(part, purpose), spanwise::detail::element_type_of<value>,
            spanwise::detail::internals::contents(part).owner};
}

}  // namespace detail

/// An array, a part, a view or a host container that an operation reads. The elements along its
/// last axis must be adjacent; the other axes may have any strides. Leading axes of extent 1 may be
/// left out, so a vector serves as a matrix of one row.
class input {
 public:
  /// None, for an optional argument.
  input() = default;

  template <detail::has_elements Memory>
  input(const Memory& memory)
      : contents_(detail::tensor_of(as_part(memory), spanwise::detail::use::read)) {}

 private:
  friend struct spanwise::detail::internals;
  detail::tensor contents_;
};

/// The same for memory that an operation overwrites.
class output {
 public:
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
