// Views, splits, checks and data movement for loops that keep their own `#pragma omp target`,
// and for other libraries. This header needs only spanwise::core.
#pragma once

#include <exception>

#include <spanwise/detail/launch/prepared_call.hpp>

namespace spanwise {

/// A split, for use inside a target region. Trivially copyable.
template <class Bound>
class borrowed_split {
 public:
  /// The number of items.
  index_t size() const { return bound_.items().size(); }

  /// All that was split, for a library that divides the work itself.
  auto whole() const { return bound_.whole; }

  /// The chunk of one item. The loop must give each item to one iteration only.
  decltype(auto) operator[](index_t number) const {
    const bool exists =
        detail::internals::require(bound_.whole, number >= 0 && number < size(),
                                   {detail::fault_kind::index_out_of_bounds, 0, number, size()});
    return bound_.get(bound_.pointer(), detail::item<1>{exists ? number : 0, exists ? number : 0});
  }

  /// What `launch` would pass to a body as its position. Give the result a name: inside a target
  /// region, Clang 19 refuses a member of a temporary.
  auto position(index_t number) const { return bound_.position(detail::item<1>{number, number}); }

 private:
  friend struct detail::internals;

  explicit borrowed_split(const Bound& bound) : bound_(bound) {}

  Bound bound_;
};

/// While it lives, its arguments are on the device, and this thread holds them and the queue.
/// Its end, on the same thread, records the writes and copies host memory back, and throws if that
/// fails.
template <class... Argument>
class loan {
 public:
  loan(const loan&) = delete;
  loan& operator=(const loan&) = delete;

  ~loan() noexcept(false) {
    try {
      prepared_.finish();
    } catch (...) {
      if (std::uncaught_exceptions() == exceptions_before_) throw;
    }
  }

  /// A `view` for a whole `read`, and a `borrowed_split` for a split. Counts from 0.
  template <std::size_t Index>
  auto get() const {
    const auto& bound = detail::member<Index>(prepared_.bound());
    if constexpr (detail::has_items<decltype(bound)>) {
      return detail::internals::make<borrowed_split<std::remove_cvref_t<decltype(bound)>>>(bound);
    } else {
      return bound.whole;
    }
  }

  /// For the region's `device` clause.
  int openmp_device() const { return device_; }
  /// As `queue::native_stream`; while the queue records a graph, the stream that captures it.
  void* native_stream() const { return stream_; }

 private:
  friend struct detail::internals;

  loan(const queue& where, detail::label name, const detail::pack<Argument...>& arguments,
       bool waits)
      : arguments_(arguments),
        prepared_(where, name, arguments_, 0),
        device_(where.openmp_device()),
        stream_(prepared_.call().lend_stream()) {
    if (waits) where.wait();
  }

  detail::pack<Argument...> arguments_;
  detail::prepared_call<Argument...> prepared_;
  int device_;
  void* stream_;
  int exceptions_before_ = std::uncaught_exceptions();
};

namespace detail {

template <class... Argument>
loan<Argument...> lend(const queue& where, const label& name,
                       const argument_list<nothing, Argument...>& list, bool waits) {
  static_assert((Argument::can_be_borrowed && ...),
                "spanwise: borrow takes read, overwrite and update of anything but coloured");
  if constexpr (first_split<Argument...> >= 0)
    if (waits) agreed_grid(name, list.items, list.arguments);
  return internals::make<loan<Argument...>>(where, name, list.arguments, waits);
}

}  // namespace detail

/// For the caller's own target regions. Makes the checks and copies that `launch` would, and waits
/// for the queue, since such regions run on libomptarget's streams. They must have finished when
/// the loan ends.
template <class... Argument>
[[nodiscard]] loan<Argument...> borrow(
    const queue& where, const detail::argument_list<detail::nothing, Argument...>& list,
    std::source_location caller = std::source_location::current()) {
  return detail::lend(where, caller, list, true);
}

/// For work that the caller puts on the loan's `native_stream()`, such as a call of cuBLAS. It does
/// not wait, and the splits need not agree. A recording that is a graph captures such work.
template <class... Argument>
[[nodiscard]] loan<Argument...> borrow_on_stream(
    const queue& where, const detail::argument_list<detail::nothing, Argument...>& list,
    std::source_location caller = std::source_location::current()) {
  return detail::lend(where, caller, list, false);
}

}  // namespace spanwise
