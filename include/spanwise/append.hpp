// An append is an output whose length the items decide, such as a list of neighbours.
#pragma once

#include <spanwise/detail/collectives/append_argument.hpp>
#include <spanwise/detail/collectives/single_value.hpp>
#include <spanwise/launch.hpp>

namespace spanwise {

/// Gives the body an `appender`, to which each item may push up to `most` values. They fill the
/// front of `out` in the order of a serial loop over the items, and the rest of `out` keeps its
/// values. `count` receives their number. It is either an `index_t` on the host, for which `launch`
/// waits, or an array of one `index_t`.
///
/// If the values do not fit, `out` stays as it was, and the next wait throws an error that gives
/// the room needed. It also throws if an item pushes more than `most`. The launch takes temporary
/// device memory for `most` values for each item.
template <class Memory, class Count>
auto append(Memory&& out, index_t most, Count&& count) {
  using part = decltype(as_part(out));
  static_assert(part::rank == 1, "spanwise: append needs one axis; use flat() or slice()");
  static_assert(!std::is_const_v<typename part::element_type>,
                "spanwise: const or read-only memory cannot be written; use read");
  constexpr bool is_count = std::is_same_v<detail::single_value_type<Count>, index_t>;
  static_assert(is_count, "spanwise: append's count is a writable sw::index_t");
  if (most < 0)
    detail::refuse(errc::invalid_argument, "append: the most for each item is ", most,
                   "; it cannot be negative");
  detail::append_argument<typename part::value_type> argument{{}, as_part(out), most};
  if constexpr (is_count)
    argument.count = detail::single_value("append", std::forward<Count>(count));
  return argument;
}

/// Appends as above, and also writes where each item's values lie: from `offsets[i]` to
/// `offsets[i + 1]`, as in a CSR matrix. `launch` throws unless there is one more `index_t` offset
/// than there are items.
template <class Memory, class Count, class Offsets>
auto append(Memory&& out, index_t most, Count&& count, Offsets&& offsets) {
  auto argument = spanwise::append(out, most, std::forward<Count>(count));
  argument.offsets = as_part(offsets);
  argument.has_offsets = true;
  return argument;
}

}  // namespace spanwise
