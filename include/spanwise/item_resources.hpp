// Arguments that hold none of the caller's data: private memory, and a way to report a failure.
#pragma once

#include <spanwise/access.hpp>

namespace spanwise {

/// What a body gets for a `failure`.
class failure_reporter {
 public:
  /// Makes the next wait throw. The body goes on, as do the other items.
  void operator()() const { sink_.report_failure(item_, text_); }

 private:
  friend struct detail::internals;

  failure_reporter(detail::fault_sink sink, int text, index_t item)
      : sink_(sink), text_(text), item_(item) {}

  detail::fault_sink sink_;
  int text_;
  index_t item_;
};

namespace detail {

struct bound_failure : bound_defaults {
  fault_sink sink;
  int text;
  index_t team = 0;

  template <class Item>
  failure_reporter get(const void*, const Item& who) const {
    return internals::make<failure_reporter>(sink, text, Item::in_phase ? team : who.number);
  }
  bound_failure for_team(index_t number) const { return {{}, sink, text, number}; }
};

struct failure_argument : argument_defaults {
  std::string_view text;

  bound_failure bind(const binding& to) const {
    return {{}, to.call.watch_for_faults(), to.call.keep_text(text)};
  }
};

template <class T>
struct bound_workspace : bound_defaults {
  view<T, 2, layout_stride> all;  ///< By item, then element.

  T* pointer() const { return all.data(); }
  SPANWISE_DETAIL_INLINE view<T, 1, layout_stride> get(T* data, const auto& who) const {
    return rebased(all, data, who).template slice<0>(who.number);
  }
};

template <class T>
struct workspace_argument : argument_defaults {
  static constexpr bool fits_a_team = false;

  index_t size;

  bound_workspace<T> bind(const binding& to) const {
    T* const data = temporary_for<T>(to.call, checked_product(to.call.name(), to.items, size));
    // A GPU's neighbouring threads should touch neighbouring memory, and a CPU's should not.
    const point<2> strides = to.call.on_host() ? point{size, 1} : point{1, to.items};
    return {{}, to.watched(view<T, 2, layout_stride>(data, {to.items, size}, strides))};
  }
};

}  // namespace detail

/// The body gets a `failure_reporter`. If any item calls it, the queue's next wait throws
/// `errc::kernel_failure` with the kernel's name, the lowest such item (or team) and this text.
inline auto failure(std::string_view text) { return detail::failure_argument{{}, text}; }

/// The body gets a strided view of `size` values of its own, with unspecified contents.
template <class T>
auto workspace(index_t size) {
  static_assert(detail::can_go_to_device<T>,
                "spanwise: a workspace holds trivially copyable values");
  if (size < 0)
    detail::refuse(errc::invalid_argument, "workspace: the size ", size, " is negative");
  return detail::workspace_argument<T>{{}, size};
}

}  // namespace spanwise
