// A mirror keeps memory that you own on a device between kernels.
#pragma once

#include <spanwise/array.hpp>

namespace spanwise {

/// A mirror is an array whose host side is your own memory, so that kernels use that memory without
/// a copy for each launch. It cannot be copied or moved.
///
/// While the mirror lives, spanwise recognises that memory wherever it is passed. Before you index
/// the container itself, call `read_on_host` or `update_on_host`. The container must not be
/// resized, moved or swapped, and the mirror's next use throws if it was.
template <class T, int Rank = 1, class Layout = layout_right>
class mirror : private array<T, Rank, Layout> {
  using base = array<T, Rank, Layout>;

 public:
  /// Mirrors the memory of a view. Throws unless it is dense.
  mirror(const queue& home, view<T, Rank, Layout> memory) : mirror(home, memory, {}) {}

  /// Mirrors a contiguous container, such as a `std::vector`.
  template <detail::contiguous_container Container>
  mirror(const queue& home, Container& container)
      : mirror(home, view(std::span(container)), detail::lender_of(container)) {}

  mirror(const mirror&) = delete;
  mirror& operator=(const mirror&) = delete;

  /// Brings your memory up to date, and throws if the queue's work failed.
  ~mirror() noexcept(false) {
    closing_([this] { detail::return_host_memory(this->owner()); });
  }

  // As for an array.
  using base::extents, base::extent, base::size, base::empty, base::whole, base::prefetch;
  using base::part;
  using base::rank, typename base::value_type, typename base::layout_type;
  using base::read_on_host, base::update_on_host, base::overwrite_on_host;

 private:
  mirror(const queue& home, view<T, Rank, Layout> memory, detail::lender from)
      : base(home, memory.extents()) {
    detail::lend_host_memory(this->owner().get(), memory.data(), memory.size(), memory.is_dense(),
                             from);
  }

  detail::closing_step closing_;
};

/// A container's mirror has one axis, and the container's elements.
template <detail::contiguous_container Container>
mirror(const queue&, Container&)
    -> mirror<typename decltype(std::span(std::declval<Container&>()))::element_type>;

}  // namespace spanwise
