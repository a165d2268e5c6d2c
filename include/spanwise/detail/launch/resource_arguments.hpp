// The arguments that `failure` and `workspace` make.
#pragma once

#include <string>

#include <spanwise/detail/launch/arguments.hpp>
#include <spanwise/handles.hpp>

namespace spanwise::detail {

struct bound_failure : bound_defaults {
  static constexpr bool is_plain_value = true;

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

/// Gives a probe a workspace whose values are all one, between others. A body that goes by index
/// needs none of those; one that steps a pointer through the workspace reads or writes them, and
/// one that uses `data()` may need any.
template <class T, std::int32_t Key>
class workspace_stand_in {
  static constexpr std::size_t reach = 16;
  using bytes = std::array<unsigned char, sizeof(T)>;

  index_t size_;
  const bytes old_ = old_value<bytes, Key>();
  alignas(T) bytes values_[2 * reach + 1];

  SPANWISE_DETAIL_INLINE static void for_each_other(const auto& visit) {
    [&]<std::size_t... Index>(std::index_sequence<Index...>) SPANWISE_DETAIL_INLINE {
      ((visit(Index), visit(reach + 1 + Index)), ...);
    }(std::make_index_sequence<reach>{});
  }

 public:
  SPANWISE_DETAIL_INLINE workspace_stand_in(const auto& bound, const auto& /*who*/)
      : size_(bound.all.extent(1)) {
    __builtin_memcpy(&values_[reach], bound.pointer(), sizeof(T));
    for_each_other([&](std::size_t i) SPANWISE_DETAIL_INLINE { values_[i] = old_; });
  }

  SPANWISE_DETAIL_INLINE view<T, 1, layout_stride> parameter() {
    // Sound: the bytes are aligned for a T, and a probe never runs.
    return {reinterpret_cast<T*>(&values_[reach]), size_, 0};
  }

  SPANWISE_DETAIL_INLINE void finish(const auto& bound, const auto& /*who*/) const {
    bytes left = values_[reach];
    for_each_other([&](std::size_t i)
                       SPANWISE_DETAIL_INLINE { left[0] |= values_[i][0] ^ old_[0]; });
    __builtin_memcpy(static_cast<void*>(bound.pointer()), &left, sizeof left);
  }
};

template <class T>
struct bound_workspace : bound_defaults {
  static constexpr bool is_probed = !SPANWISE_TARGET_CPU && !checked_build && sizeof(T) <= 16;
  template <std::int32_t Key>
  using stand_in = workspace_stand_in<T, Key>;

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
    const label& name = to.call.name();
    void* const data = to.call.zeroed_temporary(
        checked_product(name, checked_product(name, to.items, size), sizeof(T)));
    // A GPU's neighbouring threads should touch neighbouring memory. But a routine that takes a
    // pointer expects an item's values to be adjacent.
    const point<2> strides =
        !to.call.on_host() && to.passed_probe ? point{1, to.items} : point{size, 1};
    return {
        {},
        to.watched(view<T, 2, layout_stride>(static_cast<T*>(data), {to.items, size}, strides))};
  }
};

}  // namespace spanwise::detail
