// The work of a launch that reduces or scans each group of its items: a slice or a segment.
#pragma once

#include <spanwise/detail/collectives/preloaded.hpp>
#include <spanwise/detail/collectives/reduction_order.hpp>

namespace spanwise::detail {

// These are part of the numeric contract. A group's order depends on its length alone.
inline constexpr int group_lanes = 32;  ///< A group that is no longer goes from left to right.
inline constexpr index_t piece_length = 1024;

SPANWISE_DETAIL_INLINE inline index_t pieces_in(index_t length) {
  return (larger(length, 1) + piece_length - 1) / piece_length;
}

template <int Rank>
struct group_member {
  item<Rank> who;
  index_t group;
  index_t place;  ///< Within the group.
};

template <std::size_t Index, class Bound>
struct total_for {};

template <std::size_t Index, class Bound>
  requires requires { typename Bound::groups_type; }
struct total_for<Index, Bound> {
  typename Bound::state value;
};

template <class Work>
struct group_work;

/// Treats all of a launch's reductions as one, whose state is `totals`.
template <int Leader, class Body, std::size_t... Index, class... Bound>
struct group_work<item_work<Leader, Body, indexed_pack<std::index_sequence<Index...>, Bound...>>> {
  static_assert(
      ((Bound::kernel_rank == 0 || requires { typename Bound::groups_type; }) && ...),
      "spanwise: a launch that reduces or scans slices or segments cannot also have a whole "
      "reduce, an append or an add_into on integers; give that a launch of its own");
  struct totals : total_for<Index, Bound>... {};
  static_assert(sizeof(totals) <= 128, "spanwise: a launch's reduced types have 128 bytes at most");
  static constexpr bool ignores_order = !(needs_lanes<Bound> || ...);
  static constexpr bool gathers = (has_indices<Bound> || ...);
  /// If so, a kernel needs few enough registers to ask for more resident threads. One that spills
  /// them takes half as long again.
  static constexpr bool is_light =
      sizeof(totals) <= 8 && (0 + ... + element_size_of<Bound>()) <= 8 + sizeof(totals) && !gathers;
  static constexpr std::uint64_t element_sizes = element_sizes_of<Bound...>;

  item_work<Leader, Body, pack<Bound...>> work;

  SPANWISE_DETAIL_INLINE totals identity() const {
    totals all;
    for_each(work, [&](const auto& bound, auto own)
                       SPANWISE_DETAIL_INLINE { own(all) = bound.reducer.identity(); });
    return all;
  }

  SPANWISE_DETAIL_INLINE totals combine(totals left, const totals& right) const {
    for_each(work, [&](const auto& bound, auto own) SPANWISE_DETAIL_INLINE {
      own(left) = bound.reducer.combine(own(left), own(right));
    });
    return left;
  }

  SPANWISE_DETAIL_INLINE void store(const auto& at, const totals& all) const {
    for_each(work, [&](const auto& bound, auto own)
                       SPANWISE_DETAIL_INLINE { bound.store(at, own(all)); });
  }

  /// For scans: what `store` left.
  SPANWISE_DETAIL_INLINE totals stored(const auto& at) const {
    totals all;
    for_each(work, [&](const auto& bound, auto own)
                       SPANWISE_DETAIL_INLINE { own(all) = bound.result(at); });
    return all;
  }

  /// For scans: combines `next` into `running`, and returns what each wants of that item.
  SPANWISE_DETAIL_INLINE totals advance(totals& running, const totals& next) const {
    totals wanted = std::exchange(running, combine(running, next));
    for_each(work, [&]<class One>(const One&, auto own) SPANWISE_DETAIL_INLINE {
      if constexpr (One::is_inclusive) own(wanted) = own(running);
    });
    return wanted;
  }

  /// Runs the body, and returns `start` with what it added.
  SPANWISE_DETAIL_INLINE totals run(const auto& member, const totals& start) const {
    return run(work, member, start);
  }

  /// What an item adds has a total of its own, so that any thread can run any item.
  SPANWISE_DETAIL_INLINE void add(totals& to, const auto& member) const {
    add_with(to, [&](const totals& start) SPANWISE_DETAIL_INLINE { return run(member, start); });
  }
  SPANWISE_DETAIL_INLINE void add_with(totals& to, const auto& run_item) const {
    to = ignores_order ? run_item(to) : combine(to, run_item(identity()));
  }

#if SPANWISE_DETAIL_GPU_PASS
  /// Calls `visit(round, run_item)` for this lane's items among the first `count`, which is not 0.
  /// `run_item(start)` does what `run` does, but all rounds' loads are in flight together.
  template <int Rounds>
  SPANWISE_DETAIL_INLINE void for_each_round(int count, int lane, const auto& member_of,
                                             const auto& visit) const {
    // Otherwise each round's index is kept in registers, where a constant offset would do.
    const unsigned first = gpu::opaque(lane);
    const auto has_item = [&, left = count - static_cast<int>(first)](int round)
                              SPANWISE_DETAIL_INLINE { return round * gpu::warp_size < left; };
    const auto own = [&](int round) SPANWISE_DETAIL_INLINE {
      return member_of(first + index_t{round} * gpu::warp_size);
    };
    // A fused body may read what an earlier one writes.
    constexpr bool is_fused = requires { work.body.stages; };
    pack<preloaded<Bound, Rounds, !is_fused>...> loaded;
#pragma unroll
    for (int round = 0; round < Rounds; ++round)
      if (has_item(round))
        (member<Index>(loaded).load(round, member<Index>(work.bound), own(round).who), ...);
    if constexpr (gathers) gpu::warp_barrier();
    const bool are_sound = (member<Index>(loaded).finish_loads(member<Index>(work.bound)) && ...);
    (member<Index>(loaded).demand(), ...);
    gpu::warp_barrier();  // NVIDIA's assembler would move each load down to its use.
#pragma unroll
    for (int round = 0; round < Rounds; ++round)
      if (has_item(round))
        visit(round, [&](const totals& start) SPANWISE_DETAIL_INLINE {
          return run(work_of<Leader>(work.body, member<Index>(loaded).in_place_of(
                                                    member<Index>(work.bound), round)...),
                     own(round), start);
        });
#pragma unroll 1
    for (int round = 0; round < Rounds && !are_sound && has_item(round); ++round)
      (report_unsound(member<Index>(work.bound), own(round).who), ...);
  }
#endif

  /// Of `count` values on one thread, where `add_to(lane, i)` adds the i-th.
  SPANWISE_DETAIL_INLINE totals total_in_lanes(index_t count, const auto& add_to) const {
    totals lanes[group_lanes];
    for (totals& lane : lanes) lane = identity();
    index_t first = 0;
    for (; first + group_lanes <= count; first += group_lanes)
      for (int lane = 0; lane < group_lanes; ++lane) add_to(lanes[lane], first + lane);
    for (int lane = 0; lane < count - first; ++lane) add_to(lanes[lane], first + lane);
    return fold_halves<group_lanes>(*this, lanes);
  }

 private:
  SPANWISE_DETAIL_INLINE static totals run(auto pointed, const auto& member, totals start) {
    for_each(pointed, [&](auto& bound, auto own) SPANWISE_DETAIL_INLINE {
      bound.total = &own(start);
      bound.group = member.group;
      bound.place = member.place;
    });
    pointed.template enter<on_this_device>([&](const auto& run_item)
                                               SPANWISE_DETAIL_INLINE { run_item(member.who); });
    return start;
  }

  // A gather that was loaded ahead has not checked its index.
  SPANWISE_DETAIL_INLINE static void report_unsound(const auto& bound, const auto& who) {
    if constexpr (has_indices<std::remove_cvref_t<decltype(bound)>>)
      bound.after_body(nullptr, who, nothing{});
  }

  /// Calls `visit(bound, own)` for each reduction, where `own(totals)` is its state.
  SPANWISE_DETAIL_INLINE static void for_each(auto& of, const auto& visit) {
    const auto visit_if_reduction = [&]<class Slot>(auto& bound, Slot*) SPANWISE_DETAIL_INLINE {
      if constexpr (!std::is_empty_v<Slot>)
        visit(bound, [](auto& all) SPANWISE_DETAIL_INLINE -> auto& { return all.Slot::value; });
    };
    (visit_if_reduction(member<Index>(of.bound), static_cast<total_for<Index, Bound>*>(nullptr)),
     ...);
  }
};

}  // namespace spanwise::detail
