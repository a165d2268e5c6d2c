// The kernel of a launch with reductions. Each team leaves a partial result, and whichever team
// finishes last combines them, in an order that does not depend on which one that is.
#pragma once

#include <spanwise/detail/collectives/last_team.hpp>
#include <spanwise/detail/launch/item_kernel.hpp>

namespace spanwise::detail {

inline constexpr int reduction_lanes = 256;

struct reduction_plan {
  /// The defaults are part of the numeric contract. Other values may only make fewer teams.
  explicit reduction_plan(index_t items, index_t most_teams = 4096, index_t least_rounds = 8)
      : tile(reduction_lanes *
             larger(least_rounds, 8 * divide_rounding_up(items, most_teams * reduction_lanes * 8))),
        teams(larger(1, divide_rounding_up(items, tile))) {}

  index_t tile;  ///< Items for each team.
  index_t teams;
};

/// The items of a tile that a group of 32 lanes takes in turn. A run of them suits a CPU's
/// registers and prefetcher as well as it does a GPU's warp.
SPANWISE_DETAIL_INLINE inline range share_of_group(range tile, index_t group) {
  const index_t length =
      divide_rounding_up(tile.end - tile.begin, reduction_lanes) * gpu::warp_size;
  return {smaller(tile.begin + group * length, tile.end),
          smaller(tile.begin + (group + 1) * length, tile.end)};
}

/// Combines lane l with lane l + 128, then with l + 64, and so on down to lane 0.
template <int Count, class Reducer, class State>
SPANWISE_DETAIL_INLINE inline State fold_halves(const Reducer& reducer, State* lanes) {
  if constexpr (Count == 1) {
    return lanes[0];
  } else {
    constexpr int half = Count / 2;
    for (int lane = 0; lane < half; ++lane)
      lanes[lane] = reducer.combine(lanes[lane], lanes[lane + half]);
    return fold_halves<half>(reducer, lanes);
  }
}

#if SPANWISE_DETAIL_GPU_PASS

/// `fold_halves` over a team's threads. Only thread 0's result has meaning.
template <class Reducer, class State>
SPANWISE_DETAIL_INLINE inline State fold_team(const Reducer& reducer, State value, int thread) {
  constexpr int groups = reduction_lanes / gpu::warp_size;
  State* const shared = gpu::team_storage<State, reduction_lanes>();
  shared[thread] = value;
  gpu::barrier();
  if (thread < gpu::warp_size) {
    if constexpr (Reducer::ignores_order && sizeof(State) > 16) {
#pragma unroll 1  // A whole column would set the kernel's count of registers.
      for (int group = 1; group < groups; ++group)
        value = reducer.combine(value, shared[group * gpu::warp_size + thread]);
    } else {
      State column[groups];
      for (int group = 0; group < groups; ++group)
        column[group] = shared[group * gpu::warp_size + thread];
      value = fold_halves<groups>(reducer, column);
    }
    for (int half = gpu::warp_size / 2; half > 0; half /= 2)
      value = reducer.combine(value, gpu::shuffle(value, thread + half));
  }
  gpu::barrier();
  return value;
}

#endif

template <class Bound>
concept is_reduction = requires { typename Bound::reducer_type; };

template <class Bound>
inline constexpr bool needs_lanes = requires { requires !Bound::reducer_type::ignores_order; };

template <class Bound>
inline constexpr bool has_large_state = requires { requires sizeof(typename Bound::state) > 16; };

template <class Bound>
inline constexpr std::size_t number_bytes = 0;
template <class Bound>
  requires Bound::is_number
inline constexpr std::size_t number_bytes<Bound> = sizeof(typename Bound::element_type);

template <class Bound>
struct lane_states {};

template <is_reduction Bound>
struct lane_states<Bound> {
  typename Bound::state values[Bound::own_lanes];
};

template <class Grid, class Work>
struct reduction_kernel;

template <class Grid, int Leader, class Body, std::size_t... Index, class... Bound>
struct reduction_kernel<
    Grid, item_work<Leader, Body, indexed_pack<std::index_sequence<Index...>, Bound...>>> {
  using work_type = item_work<Leader, Body, pack<Bound...>>;
  using state_pack = pack<lane_states<Bound>...>;
  static constexpr int threads = reduction_lanes;
  static constexpr std::uint64_t element_sizes = work_type::element_sizes;
  static constexpr bool ignores_order = !(needs_lanes<Bound> || ...);
  /// Enough items for 32 bytes of loads in flight, where that means a small body.
  static constexpr int batch = (0 + ... + number_bytes<Bound>) == 4 ? 8 : 4;

  Grid items;
  work_type work;
  reduction_plan plan;
  unsigned* arrivals;
  unsigned* completion;

  static void start(queue_call& call, const Grid& items, const work_type& work) {
    // Where the order is free, fewer teams mean fewer partial results, above all large ones.
    constexpr bool is_heavy = (has_large_state<Bound> || ...);
    const reduction_plan plan = ignores_order ? reduction_plan(items.count, 2048, is_heavy ? 16 : 8)
                                              : reduction_plan(items.count);
    start_kernel(
        call, reduction_kernel{items, work, plan, call.arrival_counter(), call.completion_flag()},
        {plan.teams, plan.teams});
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t team, int thread) const {
    state_pack states;
    const work_type own = with_lanes(states);
    constexpr int width = gpu::warp_size;
    const range share = share_of_group(
        {team * plan.tile, smaller((team + 1) * plan.tile, items.count)}, thread / width);
    const index_t first = share.begin + thread % width;
    run_rounds<batch>(own, items, first, width,
                      static_cast<int>((share.end - first + width - 1) / width));
    for_each_reduction(own, [&](const auto& bound) SPANWISE_DETAIL_INLINE {
      const auto partial = fold_team(bound.reducer, *bound.lanes, thread);
      if (thread == 0) bound.partials[team] = partial;
    });

    if (!arrives_last(arrivals, plan.teams, thread)) return;
    for_each_reduction(own, [&](const auto& bound) SPANWISE_DETAIL_INLINE {
      auto total = bound.reducer.identity();
#pragma unroll 4
      for (int other = thread; other < static_cast<int>(plan.teams); other += threads)
        total = bound.reducer.combine(total, bound.partials[other]);
      total = fold_team(bound.reducer, total, thread);
      if (thread == 0) bound.store(total);
    });
    if (thread == 0 && completion != nullptr) gpu::tell_host(completion);
  }
#endif

  void on_host(index_t first_team, index_t end_team) const {
    alignas(64) state_pack states;  // So that no vector of lanes spans two cache lines.
    for (index_t team = first_team; team < end_team; ++team) {
      const work_type own = with_lanes(states);
      const index_t end = smaller((team + 1) * plan.tile, items.count);
      if constexpr (ignores_order) {
        run_on_host(own, items, team * plan.tile, end);
      } else {
        run_in_lanes(own, team * plan.tile, end);
      }
      for_each_reduction(own, [&]<class Reduction>(const Reduction& bound) SPANWISE_DETAIL_INLINE {
        bound.partials[team] = fold_halves<Reduction::own_lanes>(bound.reducer, bound.lanes);
      });
    }

    const auto finished = static_cast<unsigned>(end_team - first_team);
    if (__atomic_add_fetch(arrivals, finished, __ATOMIC_ACQ_REL) != plan.teams) return;
    *arrivals = 0;
    for_each_reduction(with_lanes(states), [&]<class Reduction>(const Reduction& bound) {
      for (index_t team = 0; team < plan.teams; ++team) {
        auto& lane = bound.lanes[team % Reduction::own_lanes];
        lane = bound.reducer.combine(lane, bound.partials[team]);
      }
      bound.store(fold_halves<Reduction::own_lanes>(bound.reducer, bound.lanes));
    });
  }

 private:
  SPANWISE_DETAIL_INLINE void run_in_lanes(const work_type& own, index_t begin, index_t end) const {
    own.template enter<unadjusted>([&](const auto& run) SPANWISE_DETAIL_INLINE {
      constexpr index_t width = gpu::warp_size;
      for (index_t group = 0; group < threads / width; ++group) {
        const range share = share_of_group({begin, end}, group);
        index_t first = share.begin;
        // A fixed length lets the compiler keep the group's lanes in vector registers.
        if constexpr (Grid::rank == 1)
          for (; first + width <= share.end; first += width)
            for (index_t lane = 0; lane < width; ++lane)
              run(item<1>{first + lane, first + lane, group * width + lane});
        for (; first < share.end; first += width)
          items.for_each(first, smaller(first + width, share.end),
                         [&](index_t number, const auto& at) SPANWISE_DETAIL_INLINE {
                           run(item<Grid::rank>{number, at, group * width + number - first});
                         });
      }
    });
  }

  /// The work, with its reductions pointing at `states`, which start afresh.
  SPANWISE_DETAIL_INLINE work_type with_lanes(state_pack& states) const {
    work_type own = work;
    const auto reset = [](auto& bound, auto& lanes) SPANWISE_DETAIL_INLINE {
      if constexpr (requires { lanes.values; }) {
        for (auto& value : lanes.values) value = bound.reducer.identity();
        bound.lanes = lanes.values;
      }
    };
    (reset(member<Index>(own.bound), member<Index>(states)), ...);
    return own;
  }

  SPANWISE_DETAIL_INLINE static void for_each_reduction(const work_type& own, const auto& visit) {
    const auto visit_if_reduction = [&]<class Argument>(const Argument& bound)
                                        SPANWISE_DETAIL_INLINE {
                                          if constexpr (is_reduction<Argument>) visit(bound);
                                        };
    (visit_if_reduction(member<Index>(own.bound)), ...);
  }
};

}  // namespace spanwise::detail
