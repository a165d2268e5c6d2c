// The arguments that `failure` and `workspace` make.
#pragma once

#include <string>

#include <spanwise/detail/launch/arguments.hpp>
#include <spanwise/handles.hpp>

namespace spanwise::detail {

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
  std::string text;  ///< Its own, as the argument may outlive a temporary.

  bound_failure bind(const binding& to) const {
    return {{}, to.call.watch_for_faults(), to.call.keep_text(text)};
  }
};

/// An item's values are adjacent on every back end, as a routine that takes a pointer expects.
template <class T>
struct bound_workspace : bound_defaults {
  view<T, 2> all;  ///< By item, then element.

  T* pointer() const { return all.data(); }
  SPANWISE_DETAIL_INLINE view<T> get(T* data, const auto& who) const {
    return rebased(all, data, who).template slice<0>(who.number);
  }
};

template <class T>
struct workspace_argument : argument_defaults {
  static constexpr bool fits_a_team = false;

  index_t size;

  bound_workspace<T> bind(const binding& to) const {
    const label& name = to.call.name();
    void* const data = to.call.zeroed_temporary(
        checked_product(name, checked_product(name, to.items, size), sizeof(T)));
    return {{}, to.watched(view<T, 2>(static_cast<T*>(data), to.items, size))};
  }
};

}  // namespace spanwise::detail
