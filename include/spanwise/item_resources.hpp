// These arguments hold none of your data. They give an item private memory, or a way to report a
// failure.
#pragma once

#include <spanwise/access.hpp>
#include <spanwise/detail/launch/resource_arguments.hpp>

namespace spanwise {

/// Gives the body a `failure_reporter`. If any item calls it, the queue's next wait throws
/// `errc::kernel_failure` with the kernel's name, the lowest such item (or team) and this text.
/// Under `picked`, the message also has that item's index.
inline auto failure(std::string_view text) {
  return detail::failure_argument{{}, std::string(text.data(), text.size())};
}

/// Gives each item a strided `view` of `size` values of its own, which start as zero bytes. Use it
/// where a local array will not do because the size is known only at run time.
///
/// If the optimiser can see that the body only indexes the values, a GPU interleaves them with
/// other items', which is faster. Otherwise they are adjacent, so `data()` can go to a routine that
/// takes a pointer.
template <class T>
auto workspace(index_t size) {
  static_assert(detail::can_go_to_device<T>,
                "spanwise: a workspace holds trivially copyable values with no pointer");
  if (size < 0)
    detail::refuse(errc::invalid_argument, "workspace: the size ", size, " is negative");
  return detail::workspace_argument<T>{{}, size};
}

}  // namespace spanwise
