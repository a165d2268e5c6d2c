// The types that GEMM's signatures derive from their arguments.
#pragma once

#include <spanwise/array.hpp>
#include <spanwise/detail/operations/element_table.hpp>

namespace spanwise::detail {

template <class Argument>
using value_of = typename decltype(as_part(std::declval<Argument&>()))::value_type;

/// An input that GEMM does not take counts as float here, so that `request_gemm` gives the message.
template <class Argument, class Value = value_of<Argument>>
using real_of = arithmetic_t<std::conditional_t<gemm_elements::has<Value>, Value, float>>;

template <class Real>
struct optional_bias {
  optional_bias() = default;

  template <class Values>
    requires is_memory<Values>
  optional_bias(Values&& values) : given(true) {
    constexpr bool fits = std::is_convertible_v<decltype(as_part(values)), part_of<const Real>>;
    static_assert(fits,
                  "spanwise: a bias is one row of adjacent floats (doubles for double inputs)");
    if constexpr (fits) part = as_part(std::forward<Values>(values));
  }

  part_of<const Real> part;
  bool given = false;
};

template <class T, int Rank, class Layout>
auto swap_matrix_axes(const part_of<T, Rank, Layout>& matrices) {
  static_assert(Rank == 2 || Rank == 3,
                "spanwise: a matrix has rank 2, and a batch of them rank 3");
  mapping<Rank, layout_stride> swapped;
  for (int axis = 0; axis < Rank; ++axis) {
    const int from = axis < Rank - 2 ? axis : 2 * Rank - 3 - axis;
    swapped.extents[axis] = matrices.extent(from);
    swapped.strides[axis] = matrices.stride(from);
  }
  return internals::remap(matrices, 0, swapped);
}

}  // namespace spanwise::detail
