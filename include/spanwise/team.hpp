// A team as its body sees it: a sequence of phases, with a barrier after each.
#pragma once

#include <spanwise/detail/launch/item_work.hpp>
#include <spanwise/detail/launch/prepared_call.hpp>
#include <spanwise/detail/launch/team_scan.hpp>
#include <spanwise/team_objects.hpp>

namespace spanwise {
namespace detail {

template <int... Extent>
struct team_shape {
  static constexpr int rank = sizeof...(Extent);
  static constexpr int size = (1 * ... * Extent);
  static constexpr grid<rank, layout_right> threads() { return {{Extent...}}; }
  static_assert(rank >= 1 && rank <= 3 && ((Extent >= 1) && ...) && size <= 1024,
                "spanwise: a team has one to three axes and 1 to 1024 threads");
};

template <class Argument>
SPANWISE_DETAIL_INLINE inline auto bind_in_phase(const Argument& argument) {
  return argument.in_phase();
}

template <class Bound>
SPANWISE_DETAIL_INLINE inline Bound bind_in_phase(const forwarded_argument<Bound>& argument) {
  return internals::contents(argument);
}

template <class Argument>
inline constexpr bool fits_a_phase = requires(const Argument& argument) { argument.in_phase(); };
template <class Bound>
inline constexpr bool fits_a_phase<forwarded_argument<Bound>> = true;

template <class... Argument>
consteval bool is_valid_phase() {
  if constexpr ((std::is_same_v<Argument, refused_access> || ...)) {
    return false;
  } else {
    constexpr auto uses = [](int object) { return (0 + ... + (Argument::object_used == object)); };
    constexpr bool exclusive = ((!Argument::writes || uses(Argument::object_used) == 1) && ...);
    constexpr bool fitting = (fits_a_phase<Argument> && ...);
    static_assert(fitting, "spanwise: a phase takes only the team's handles and values");
    static_assert(!fitting || exclusive,
                  "spanwise: in one phase an object is either split and written or read-only, "
                  "since another thread could read it mid-write; use a second scratch or a second "
                  "phase");
    return fitting && exclusive;
  }
}

}  // namespace detail

/// The shape of a team, for `launch_teams`: `sw::threads<256>` or `sw::threads<16, 16>`.
template <int... Extent>
inline constexpr detail::team_shape<Extent...> threads{};

/// The code between phases is the same for all of a team's threads: it has no thread index, and
/// cannot reach an element.
template <class Shape>
class team {
 public:
  static constexpr int size = Shape::size;

  team(const team&) = delete;
  team& operator=(const team&) = delete;

  /// Like `launch`, within the team; when it returns, every item has finished. With no split and no
  /// `items`, the items are the team's threads. There may be more or fewer items than threads.
  ///
  /// Which thread runs an item matters only for `per_thread` values. If the items have as many axes
  /// as the team, it is the thread at the same position, wrapping round on each axis. Otherwise it
  /// is the item's number modulo `size`. A thread runs its items in ascending order.
  template <class Items, class... Argument, class Body>
  SPANWISE_DETAIL_INLINE void phase(const detail::argument_list<Items, Argument...>& list,
                                    const Body& body) const {
    if constexpr (detail::is_valid_phase<Argument...>())
      run_phase(list.items, list.arguments, body);
  }

  /// A phase that fills `tile`, which is scratch, with the box of `source` whose first corner is
  /// `corner`. The box may reach outside `source`, as a halo does; there the tile gets `outside`.
  template <class Tile, class Source>
  SPANWISE_DETAIL_INLINE void stage(const Tile& tile, const Source& source,
                                    const point<Tile::rank>& corner,
                                    const typename Tile::value_type& outside = {}) const {
    phase(args(overwrite(elements(tile)), read(source), value(outside)),
          [corner](point<Tile::rank> place, auto& out, auto in, const auto& beyond) {
            const point<Tile::rank> at = corner + place;
            bool inside = true;
            for (int axis = 0; axis < Tile::rank; ++axis)
              inside = inside && at[axis] >= 0 && at[axis] < in.extent(axis);
            out = inside ? in[at] : beyond;
          });
  }

  /// The sum of all threads' values, which all of them get.
  template <class T, int Object>
  SPANWISE_DETAIL_INLINE T sum(const per_thread_values<T, Object>& values) const {
    T copy[detail::gpu_pass ? 1 : size];
    __builtin_memcpy(copy, detail::internals::contents(values), sizeof copy);
    return scan(copy);
  }

  /// Replaces each thread's value with the sum of the lower threads', and returns the total.
  template <class T, int Object>
  SPANWISE_DETAIL_INLINE T exclusive_scan(const per_thread_values<T, Object>& values) const {
    return scan(detail::internals::contents(values));
  }

 private:
  friend struct detail::internals;

  team(detail::fault_sink sink, index_t number, int thread)
      : sink_(sink), number_(number), thread_(thread) {}

  template <class T>
  SPANWISE_DETAIL_INLINE T scan(T* values) const {
    static_assert(sizeof(T) <= 16, "spanwise: a team sums values of 16 bytes at most");
    const auto add = [](const T& left, const T& right) { return static_cast<T>(left + right); };
#if SPANWISE_DETAIL_GPU_PASS
    // One type for every T, so that all sums share one piece of shared memory.
    void* const totals = detail::gpu::team_storage<unsigned char, 16 * 32>();
    const auto result =
        detail::scan_team_on_gpu<size>(*values, T{}, add, thread_, static_cast<T*>(totals));
    *values = result.before;
    return result.total;
#else
    return detail::scan_team_on_host<size>(values, T{}, add);
#endif
  }

  template <class Items, std::size_t... Index, class... Argument, class Body>
  SPANWISE_DETAIL_INLINE void run_phase(
      const Items& given,
      const detail::indexed_pack<std::index_sequence<Index...>, Argument...>& arguments,
      const Body& body) const {
    using namespace detail;
    constexpr int leader = leading_split<Items, Argument...>;
    const auto items = [&]() SPANWISE_DETAIL_INLINE {
      if constexpr (leader >= 0) {
        return member<leader>(arguments).items();
      } else if constexpr (std::is_same_v<Items, nothing>) {
        return Shape::threads();
      } else {
        return given;
      }
    }();
    using bound_pack = pack<decltype(bind_in_phase(member<Index>(arguments)))...>;
    using work_type = item_work<leader, Body, bound_pack>;
    if constexpr (work_type::template is_valid<item<decltype(items)::rank, true>>()) {
      if (!(agrees(items, member<Index>(arguments), Index + 1) && ...)) return;
      constexpr bool by_position =
          Shape::rank > 1 && decltype(items)::rank == Shape::rank &&
          (per_thread_object<decltype(bind_in_phase(member<Index>(arguments)))> || ...);
      const work_type work{body, {{bind_in_phase(member<Index>(arguments))}...}};
      work.template enter<unadjusted>(
          [&](const auto& run) SPANWISE_DETAIL_INLINE { for_own_items<by_position>(items, run); });
#if SPANWISE_DETAIL_GPU_PASS
      gpu::barrier();
#endif
    }
  }

  template <class Argument>
  SPANWISE_DETAIL_INLINE bool agrees(const auto& items, const Argument& argument,
                                     int number) const {
    if constexpr (detail::has_items<Argument>) {
      const auto own = argument.items();
      if (detail::grids_agree(items, own)) return true;
      sink_.report({detail::fault_kind::item_counts_differ, 0, items.size(), own.size()}, number,
                   number_);
      return false;
    } else {
      return true;
    }
  }

  // The loops count rounds rather than items, so that fixed extents give fixed trip counts.
  template <bool ByPosition, int Rank, class Order>
  SPANWISE_DETAIL_INLINE void for_own_items(const detail::grid<Rank, Order>& items,
                                            const auto& run) const {
    using item = detail::item<Rank, true>;
    constexpr auto shape = Shape::threads();
    if constexpr (!detail::gpu_pass) {
      items.for_all([&](index_t number, point<Rank> at) SPANWISE_DETAIL_INLINE {
        auto lane = static_cast<std::uint64_t>(number) % size;
        if constexpr (ByPosition) {
          lane = 0;
          for (int axis = 0; axis < Rank; ++axis) {
            const auto extent = static_cast<std::uint64_t>(shape.extents[axis]);
            lane = lane * extent + static_cast<std::uint64_t>(at[axis]) % extent;
          }
        }
        run(item{number, at, static_cast<index_t>(lane)});
      });
    } else if constexpr (ByPosition) {
      detail::grid<Rank, Order> rounds;
      for (int axis = 0; axis < Rank; ++axis)
        rounds.extents[axis] = detail::divide_rounding_up(items.extents[axis], shape.extents[axis]);
      rounds.for_each(0, rounds.size(), [&](index_t, point<Rank> round) SPANWISE_DETAIL_INLINE {
        point<Rank> at = shape.point_of(thread_);
        bool inside = true;
        for (int axis = 0; axis < Rank; ++axis) {
          at[axis] += round[axis] * shape.extents[axis];
          inside = inside && at[axis] < items.extents[axis];
        }
        if (inside) run(item{items.number_of(at), at, thread_});
      });
    } else {
      for (index_t first = 0; first < items.size(); first += size)
        if (const index_t number = first + thread_; number < items.size())
          run(item{number, items.point_of(number), thread_});
    }
  }

  detail::fault_sink sink_;
  index_t number_;
  int thread_;
};

}  // namespace spanwise
