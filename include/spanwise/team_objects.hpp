// These are a team's own memory, and the handles that a team's body passes to its phases.
#pragma once

#include <spanwise/access.hpp>
#include <spanwise/detail/launch/team_arguments.hpp>

namespace spanwise {
/// This is a team's handle on scratch, on an input, or on its chunk of an output. It can be cut and
/// split like a part, but only a phase can reach its elements. Take it as `auto`.
template <class T, int Rank, class Layout, int Object>
class team_part : public detail::shaped<team_part<T, Rank, Layout, Object>, Rank, Layout>,
                  public detail::numbered_object<Object> {
 public:
  /// This is the type of the elements, which is const if they are read-only.
  using element_type = T;
  /// This is the type of the elements without const.
  using value_type = std::remove_const_t<T>;

  /// Does not compile. It exists so that the error can say why: only a phase may index a handle.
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

/// This is a team's handle on one `T` for each of its threads. A phase takes it through `read`,
/// `update` or `overwrite`, and each item gets a reference to its thread's value.
template <class T, int Object>
class per_thread_values : public detail::per_thread_handle<T, Object> {
  friend struct detail::internals;

  explicit per_thread_values(T* values) : contents_(values) {}

  T* contents_;
};

/// Gives each team of `launch_teams` memory that its threads share, which starts as zero bytes. On
/// a GPU this is shared memory. Extents that are part of the type let the compiler fold its
/// addresses.
template <class T, index_t Extent, index_t... MoreExtents>
constexpr auto scratch() {
  return detail::scratch_argument<T, 1 + sizeof...(MoreExtents), Extent, MoreExtents...>{};
}

/// Gives each team scratch whose extents are known only at run time.
template <class T, std::integral Extent, std::integral... MoreExtents>
constexpr auto scratch(Extent extent, MoreExtents... more) {
  return detail::scratch_argument<T, 1 + sizeof...(MoreExtents)>{{}, {extent, more...}};
}

/// Gives each thread of `launch_teams` a value-initialised `T`, which may be an array. The thread
/// keeps it from phase to phase.
template <class T>
constexpr auto per_thread() {
  static_assert(detail::plain_value<std::remove_all_extents_t<T>>,
                "spanwise: a per_thread type must be trivially copyable and hold no pointer");
  return detail::per_thread_argument<T>{};
}

}  // namespace spanwise
