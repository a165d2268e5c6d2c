// Keeps memory that the caller owns resident on a device.
#pragma once

#include <exception>

#include <spanwise/array.hpp>

namespace spanwise {
namespace detail {

SPANWISE_API void lend_host_memory(storage* memory, void* host, bool is_dense);
/// Brings the values home, and lets go of the host memory even if that fails. If that memory is
/// gone, throws rather than lose newer values silently.
SPANWISE_API void return_host_memory(const std::shared_ptr<storage>& memory,
                                     bool still_exists = true);

}  // namespace detail

/// An array whose host side is the caller's memory, so that kernels use it without a copy each.
/// That memory must stay where it is. While the mirror lives, use it only after `read_on_host` or
/// `update_on_host`; the mirror's end brings it up to date, and throws if the queue's work failed.
template <class T, int Rank = 1, class Layout = layout_right>
class mirror : private array<T, Rank, Layout> {
  using base = array<T, Rank, Layout>;

 public:
  /// Throws unless `memory` is dense.
  mirror(const queue& home, view<T, Rank, Layout> memory) : base(home, memory.extents()) {
    detail::lend_host_memory(owner().get(), memory.data(), memory.is_dense());
  }

  template <class Container>
    requires requires(Container& container) { std::span(container); }
  mirror(const queue& home, Container& container) : mirror(home, view(std::span(container))) {}

  mirror(const mirror&) = delete;
  mirror& operator=(const mirror&) = delete;

  ~mirror() noexcept(false) {
    try {
      detail::return_host_memory(owner());
    } catch (...) {
      if (std::uncaught_exceptions() == exceptions_before_) throw;
    }
  }

  // As for an array.
  using base::extents, base::extent, base::size, base::empty, base::whole, base::prefetch;
  using base::part;
  using base::rank, typename base::value_type, typename base::layout_type;
  using base::read_on_host, base::update_on_host, base::overwrite_on_host;

 private:
  const std::shared_ptr<detail::storage>& owner() const {
    return detail::internals::contents(this->whole_).owner;
  }

  int exceptions_before_ = std::uncaught_exceptions();
};

template <class Container>
  requires requires(Container& container) { std::span(container); }
mirror(const queue&, Container&)
    -> mirror<typename decltype(std::span(std::declval<Container&>()))::element_type>;

}  // namespace spanwise
