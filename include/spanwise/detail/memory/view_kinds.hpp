// The kinds of object that a view can be made from.
#pragma once

#include <spanwise/detail/memory/shaped.hpp>

namespace spanwise::detail {

/// `std::mdspan` and its back-ports, recognised without including any of them.
template <class M>
concept mdspan_like = requires(const M& m) {
  typename M::mapping_type;
  requires std::is_pointer_v<typename M::data_handle_type>;
  requires M::is_always_strided();
  m.stride(0);
};

template <class From, class To>
concept adds_const_at_most = std::is_same_v<From, To> || std::is_same_v<const From, To>;

/// A workspace's probe passes a view whose stride is the constant zero. The optimiser must not
/// follow that view's `data()`, or it would delete a far access as undefined, and the probe pass.
template <class T>
constexpr T* untraceable_if_probed(T* data, index_t stride) {
  if constexpr (!device_pass)
    if (!std::is_constant_evaluated() && __builtin_constant_p(stride) && stride == 0)
      asm("" : "+r"(data));
  return data;
}

template <class T>
concept is_view = requires(const T& given) { internals::site_of(given); };

template <class T>
concept is_host_view = requires(const T& given) { internals::refreshed(given); };

}  // namespace spanwise::detail
