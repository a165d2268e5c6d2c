// A team's own memory, and the opaque handles that a team's body passes to its phases.
#pragma once

#include <spanwise/access.hpp>

namespace spanwise {
namespace detail {

/// Tells a team kernel's arguments apart.
template <int Object>
struct numbered_object {
  static constexpr int object = Object;
};

}  // namespace detail

/// Scratch, an input, or the team's chunk of an output. It can be cut and split like a part, but
/// only a phase can reach its elements. Take it as `auto`.
template <class T, int Rank, class Layout, int Object>
class team_part : public detail::shaped<team_part<T, Rank, Layout, Object>, Rank, Layout>,
                  public detail::numbered_object<Object> {
 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;

  /// Only there to say why it cannot be called.
  template <class... Index>
  value_type& operator()(Index...) const {
    static_assert(sizeof...(Index) > max_rank,
                  "spanwise: between phases a handle cannot be indexed, as every thread would do "
                  "it; pass it to a phase in args(...)");
    __builtin_unreachable();
  }

 private:
  friend struct detail::internals;

  explicit team_part(const view<T, Rank, Layout>& memory) : contents_(memory) {}

  detail::mapping<Rank, Layout> get_mapping() const {
    return detail::internals::mapping_of(contents_);
  }
  template <int ToRank, class ToLayout>
  auto remap(index_t offset, const detail::mapping<ToRank, ToLayout>& to) const {
    return detail::internals::make<team_part<T, ToRank, ToLayout, Object>>(
        detail::internals::remap(contents_, offset, to));
  }
  bool require(bool holds, detail::fault otherwise) const {
    return detail::internals::require(contents_, holds, otherwise);
  }

  view<T, Rank, Layout> contents_;
};

namespace detail {

template <use Purpose, class T>
struct bound_per_thread : bound_defaults {
  using element_type = std::conditional_t<Purpose == use::read, const T, T>;
  static constexpr bool repeatable = Purpose != use::update;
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

}  // namespace detail

/// One `T` for each thread of a team. A phase takes it through `read`, `update` or `overwrite`,
/// and each item gets a reference to its thread's value.
template <class T, int Object>
class per_thread_values : public detail::per_thread_handle<T, Object> {
  friend struct detail::internals;

  explicit per_thread_values(T* values) : contents_(values) {}

  T* contents_;
};

/// An argument of `launch_teams`: memory that a team's threads share, with unspecified contents.
/// Extents in the type let the compiler fold its addresses.
template <class T, index_t Extent, index_t... MoreExtents>
constexpr auto scratch() {
  return detail::scratch_argument<T, 1 + sizeof...(MoreExtents), Extent, MoreExtents...>{};
}

template <class T, std::integral Extent, std::integral... MoreExtents>
constexpr auto scratch(Extent extent, MoreExtents... more) {
  return detail::scratch_argument<T, 1 + sizeof...(MoreExtents)>{{}, {extent, more...}};
}

/// An argument of `launch_teams`: a value-initialised `T`, which may be an array, that each thread
/// keeps from phase to phase.
template <class T>
constexpr auto per_thread() {
  static_assert(detail::plain_value<std::remove_all_extents_t<T>>,
                "spanwise: a per_thread type must be trivially copyable and hold no pointer");
  return detail::per_thread_argument<T>{};
}

}  // namespace spanwise
