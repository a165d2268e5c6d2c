// A team's own memory as arguments of its launch and of its phases.
#pragma once

#include <spanwise/detail/launch/arguments.hpp>

namespace spanwise::detail {

/// Tells a team kernel's arguments apart.
template <int Object>
struct numbered_object {
  static constexpr int object = Object;
};

template <use Purpose, class T>
struct bound_per_thread : bound_defaults {
  using element_type = std::conditional_t<Purpose == use::read, const T, T>;
  static constexpr bool writes_element = Purpose != use::read && !std::is_array_v<T>;
  static constexpr bool is_per_thread = true;

  T* values;

  element_type* pointer() const { return values; }
  /// On a GPU a thread holds only its own value, in registers.
  element_type& get(element_type* data, const auto& who) const {
    return data[gpu_pass ? 0 : who.lane];
  }
};

template <use Purpose, class T, int Object>
struct per_thread_access : argument_defaults {
  static constexpr int object_used = Object;
  static constexpr bool writes = Purpose != use::read;

  T* values;

  bound_per_thread<Purpose, T> in_phase() const { return {{}, values}; }
};

template <class T, int Object>
struct per_thread_handle : numbered_object<Object> {
  static constexpr bool is_per_thread = true;
  template <use Purpose>
  using access_type = per_thread_access<Purpose, T, Object>;
};

/// A `failure` or an atomic `add_into`, which a team's body hands to a phase as it is.
template <class Bound>
class forwarded_argument : public argument_defaults {
 public:
  explicit forwarded_argument(const Bound& bound) : contents_(bound) {}

 private:
  friend struct internals;
  Bound contents_;
};

template <class T>
struct per_thread_argument : argument_defaults {
  using value_type = T;
  static constexpr bool needs_a_team = true;

  per_thread_argument bind(const binding&) const { return {}; }
};

template <class T, int Rank, index_t... Fixed>
struct scratch_argument : argument_defaults {
  static constexpr bool needs_a_team = true;
  static constexpr std::size_t alignment = alignof(T) > 16 ? alignof(T) : 16;  // For vector loads.
  static_assert(can_go_to_device<T> && alignment <= 128,
                "spanwise: scratch holds trivially copyable values aligned to 128 bytes at most");

  static constexpr std::uint64_t element_sizes = sizeof(T);

  point<Rank> given_extents;

  constexpr point<Rank> extents() const {
    if constexpr (sizeof...(Fixed) > 0) {
      return {Fixed...};
    } else {
      return given_extents;
    }
  }

  scratch_argument bind(const binding& to) const {
    index_t bytes = sizeof(T);
    const point<Rank> shape = extents();
    for (const index_t extent : shape.values) {
      if (extent < 0)
        refuse(errc::invalid_argument, to.call.name().text(), ": argument ", to.argument,
               " is scratch with the extent ", extent, ", which must not be negative");
      bytes = checked_product(to.call.name(), bytes, extent);
    }
    checked_product(to.call.name(), bytes, 1024);  // So that no sum of such sizes can wrap.
    return *this;
  }

  /// Moves `used` past this scratch, and returns its offset.
  constexpr std::size_t place(std::size_t& used) const {
    const std::size_t offset = (used + alignment - 1) / alignment * alignment;
    used = offset + sizeof(T) * static_cast<std::size_t>(product(extents()));
    return offset;
  }

  view<T, Rank> at(void* memory) const { return {static_cast<T*>(memory), extents()}; }
};

/// For the library's own kernels, which write all of their scratch before they read it.
template <class Scratch>
struct uncleared : Scratch {
  static constexpr bool starts_uncleared = true;

  constexpr explicit uncleared(const Scratch& scratch) : Scratch(scratch) {}
  uncleared bind(const binding& to) const { return uncleared(Scratch::bind(to)); }
};

}  // namespace spanwise::detail
