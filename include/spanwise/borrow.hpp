// Views, splits, checks and data movement for loops that keep their own `#pragma omp target`,
// and for other libraries. This header needs only spanwise::core.
#pragma once

#include <spanwise/detail/launch/prepared_call.hpp>
#include <spanwise/detail/memory/open_loan.hpp>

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

/// While it lives, its arguments are on the device, and this thread holds them and the queue. End
/// it soon, and on the same thread.
///
/// The thread may use the arguments in other calls meanwhile, and they see what the borrower has
/// written. Index a borrowed container yourself only after the loan has ended.
template <class... Argument>
class loan {
  static_assert((Argument::can_be_borrowed && ...),
                "spanwise: borrow takes read, overwrite and update of anything but coloured");

 public:
  loan(const loan&) = delete;
  loan& operator=(const loan&) = delete;

  /// Copies host memory back, also while an exception is on its way, and throws if that fails.
  ~loan() noexcept(false) {
    closing_([this] { open_.end(); });
  }

  /// A `view` for a whole `read`, and a `borrowed_split` for a split. Counts from 0.
  template <std::size_t Index>
  auto get() const {
    open_.resume();
    const auto& bound = detail::member<Index>(prepared_.bound());
    if constexpr (detail::has_items<decltype(bound)>) {
      return detail::internals::make<borrowed_split<std::remove_cvref_t<decltype(bound)>>>(bound);
    } else {
      return bound.whole;
    }
  }

  /// For the `device` clause of each target region.
  int openmp_device() const {
    open_.resume();
    return device_;
  }

  /// As `queue::native_stream`; while the queue records a graph, the stream that captures it.
  void* native_stream() const {
    open_.resume();
    return stream_;
  }

 private:
  friend struct detail::internals;

  loan(const queue& where, detail::label name, const detail::pack<Argument...>& arguments,
       bool waits)
      : arguments_(arguments),
        open_(where, waits),
        prepared_(where, name, arguments_, 0, {},
                  [&](std::span<detail::footprint> all) { open_.mirror_host_memory(name, all); }),
        device_(where.openmp_device()),
        stream_(prepared_.call().lend_stream()) {
    open_.begin(prepared_.call());
  }

  detail::pack<Argument...> arguments_;
  detail::open_loan open_;
  detail::prepared_call<Argument...> prepared_;
  int device_;
  void* stream_;
  detail::closing_step closing_;
};

/// For the caller's own target regions. Makes the checks and copies that `launch` would, and waits
/// for the queue, since such regions run on libomptarget's streams. They must have finished when
/// the loan ends.
template <class... Argument>
[[nodiscard]] loan<Argument...> borrow(
    const queue& where, const detail::argument_list<detail::nothing, Argument...>& list,
    std::source_location caller = std::source_location::current()) {
  if constexpr (detail::first_split<Argument...> >= 0)
    detail::agreed_grid(caller, list.items, list.arguments);
  return detail::internals::make<loan<Argument...>>(where, caller, list.arguments, true);
}

/// For work that the caller puts on the loan's `native_stream()`, such as a call of cuBLAS. It does
/// not wait, and the splits need not agree. A recording that is a graph captures such work.
template <class... Argument>
[[nodiscard]] loan<Argument...> borrow_on_stream(
    const queue& where, const detail::argument_list<detail::nothing, Argument...>& list,
    std::source_location caller = std::source_location::current()) {
  return detail::internals::make<loan<Argument...>>(where, caller, list.arguments, false);
}

}  // namespace spanwise
