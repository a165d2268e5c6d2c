// Erases the type of a ternary operation's argument.
#pragma once

#include <spanwise/detail/memory/queue_call.hpp>
#include <spanwise/detail/operations/element_table.hpp>

namespace spanwise::ternary::detail {

using spanwise::detail::element_type;

template <class Memory>
concept has_elements = spanwise::detail::is_memory<Memory>;

struct packed_weights;

struct tensor {
  spanwise::detail::footprint memory{};  ///< Of rank 0 if there is none.
  element_type type = element_type::f32;
  spanwise::detail::location kept_alive;
};

template <class T, int Rank, class Layout>
tensor tensor_of(const part_of<T, Rank, Layout>& part, spanwise::detail::use purpose) {
  using value = std::remove_const_t<T>;
  constexpr bool is_taken = spanwise::detail::ternary_elements::has<value>;
  static_assert(is_taken,
                "spanwise: a ternary operation takes float, bf16, f16, int8_t, uint8_t or int32_t");
  if constexpr (is_taken)
    return {footprint_of(part, purpose), spanwise::detail::element_type_of<value>,
            spanwise::detail::internals::contents(part)};
}

}  // namespace spanwise::ternary::detail
