// Scans groups in three steps, with no thread waiting for another. A CPU does this for all groups,
// and a GPU for interleaved ones. Groups of one piece need only the first step.
#pragma once

#include <spanwise/detail/collectives/group_path.hpp>

namespace spanwise::detail {

template <class Groups, class Work, bool IsForCpus>
struct stepwise_scan_use {};
template <class Groups, class Work>
struct stepwise_scan_use<Groups, Work, true> {
  static constexpr bool is_for_cpus_only = true;
};

template <class Groups, class Work>
struct stepwise_scan : stepwise_scan_use<Groups, Work, !Groups::are_interleaved> {
  using totals = typename Work::totals;
  static constexpr int threads = 128;
  static constexpr std::uint64_t element_sizes = Work::element_sizes;
  /// A CPU takes this many interleaved groups side by side.
  static constexpr index_t host_band = Groups::are_interleaved ? 4096 / sizeof(totals) : 1;

  enum class step { scan_each_piece, chain_pieces, add_earlier_pieces };

  group_path<Groups> path;
  Work work;
  totals* of_pieces;  ///< First their totals, and then what comes before them.
  step current;

  static void start(queue_call& call, const Groups& groups, index_t items, const Work& work) {
    if (items == 0) return;
    stepwise_scan kernel{{}, {groups, items + groups.count}, work, nullptr, {}};
    const index_t slots = kernel.path.slots();
    kernel.of_pieces = temporary_for<totals>(call, slots);
    index_t units = kernel.path.windows();
    if constexpr (Groups::are_interleaved)
      units = pieces_in(groups.length) *
              divide_rounding_up(groups.count, runs_on_gpu(call) ? 1 : host_band);
    for (const step next : {step::scan_each_piece, step::chain_pieces, step::add_earlier_pieces}) {
      kernel.current = next;
      start_kernel(call, kernel, {divide_rounding_up(units, threads), units});
      if (slots == 0) return;
    }
  }

  void on_host(index_t first_unit, index_t end_unit) const {
    if constexpr (Groups::are_interleaved) {
      for (index_t unit = first_unit; unit < end_unit; ++unit) run_band<host_band>(unit);
    } else {
      path.for_each_piece(
          first_unit, end_unit,
          [&](index_t group, index_t begin, index_t length, index_t first)
              SPANWISE_DETAIL_INLINE { run<1>({group, group + 1}, begin, length, first); });
    }
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t team, int thread) const {
    if constexpr (Groups::are_interleaved) run_band<1>(team * threads + thread);
  }
#endif

 private:
  template <index_t Band>
  SPANWISE_DETAIL_INLINE void run_band(index_t unit) const {
    const Groups& groups = path.groups;
    const index_t bands = divide_rounding_up(groups.count, Band), group = unit % bands * Band;
    if (const index_t first = unit / bands * piece_length; first < groups.length)
      run<Band>({group, smaller(group + Band, groups.count)}, 0, groups.length, first);
  }

  /// Calls `visit(i, member)` for the item at `place` in the i-th group of the band.
  template <index_t Band>
  SPANWISE_DETAIL_INLINE void across(range band, index_t begin, index_t place,
                                     const auto& visit) const {
    if constexpr (Band == 1) {
      visit(0, path.groups.member(band.begin, place, begin + place));
    } else {
      path.groups.outer.for_each(
          band.begin, band.end, [&](index_t group, const auto& at) SPANWISE_DETAIL_INLINE {
            visit(group - band.begin, path.groups.member_at({group, at}, place));
          });
    }
  }

  SPANWISE_DETAIL_INLINE totals& of_piece(index_t group, index_t piece) const {
    return on_this_device{}(of_pieces)[path.slot_of(group, path.groups.begin(group), piece)];
  }

  template <index_t Band>
  SPANWISE_DETAIL_INLINE void run(range band, index_t begin, index_t length, index_t first) const {
    const index_t count = Band == 1 ? 1 : band.end - band.begin, piece = first / piece_length;
    const index_t end = smaller(first + piece_length, length);
    totals before[Band];
    if (current == step::scan_each_piece) {
      for (index_t i = 0; i < count; ++i) before[i] = work.identity();
      for (index_t place = first; place < end; place += group_lanes)
        scan_run<Band>(band, begin, {place, smaller(place + group_lanes, end)}, before);
      if (length > piece_length)
        for (index_t i = 0; i < count; ++i) of_piece(band.begin + i, piece) = before[i];
    } else if (current == step::chain_pieces) {
      if (piece == 0 && length > piece_length)
        for (index_t i = 0; i < count; ++i) chain(band.begin + i, pieces_in(length));
    } else if (piece > 0) {
      for (index_t i = 0; i < count; ++i) before[i] = of_piece(band.begin + i, piece);
      in_batches<Band>(
          band, begin, {first, end},
          [&](const auto& member) SPANWISE_DETAIL_INLINE { return work.stored(member.who.at); },
          [&](index_t i, const totals& own)
              SPANWISE_DETAIL_INLINE { return work.combine(before[i], own); });
    }
  }

  template <index_t Band>
  SPANWISE_DETAIL_INLINE void scan_run(range band, index_t begin, range places,
                                       totals* before) const {
    const index_t count = Band == 1 ? 1 : band.end - band.begin;
    totals running[Band];
    for (index_t i = 0; i < count; ++i) running[i] = work.identity();
    in_batches<Band>(
        band, begin, places,
        [&](const auto& member)
            SPANWISE_DETAIL_INLINE { return work.run(member, work.identity()); },
        [&](index_t i, const totals& own) SPANWISE_DETAIL_INLINE {
          return work.combine(before[i], work.advance(running[i], own));
        });
    for (index_t i = 0; i < count; ++i) before[i] = work.combine(before[i], running[i]);
  }

  /// Stores `result(i, value(member))` for each item. A GPU gets several values before it stores.
  template <index_t Band>
  SPANWISE_DETAIL_INLINE void in_batches(range band, index_t begin, range places, const auto& value,
                                         const auto& result) const {
    index_t place = places.begin;
    if constexpr (gpu_pass && Band == 1) {
      constexpr int batch = sizeof(totals) <= 8 ? 16 : 4;
      for (; place + batch <= places.end; place += batch) {
        totals values[batch];
        SPANWISE_DETAIL_UNROLL_ON_GPU
        for (int k = 0; k < batch; ++k)
          values[k] = value(path.groups.member(band.begin, place + k, 0));
        SPANWISE_DETAIL_UNROLL_ON_GPU
        for (int k = 0; k < batch; ++k)
          work.store(path.groups.member(band.begin, place + k, 0).who.at, result(0, values[k]));
      }
    }
    for (; place < places.end; ++place)
      across<Band>(band, begin, place, [&](index_t i, const auto& member) SPANWISE_DETAIL_INLINE {
        work.store(member.who.at, result(i, value(member)));
      });
  }

  SPANWISE_DETAIL_INLINE void chain(index_t group, index_t pieces) const {
    constexpr int levels = 8;  // Enough for the most items that a launch can have.
    totals earlier[levels];    // Of whole blocks of 32^level pieces, within the next larger block.
    for (totals& level : earlier) level = work.identity();
    for (index_t piece = 0; piece < pieces; ++piece) {
      totals before = work.identity();
      int level = 0;
      for (index_t block = piece; block != 0; block /= group_lanes)
        before = work.combine(earlier[level++], before);
      totals own = std::exchange(of_piece(group, piece), before);
      level = 0;
      for (index_t block = piece; block % group_lanes == group_lanes - 1; block /= group_lanes)
        own = work.combine(std::exchange(earlier[level++], work.identity()), own);
      earlier[level] = work.combine(earlier[level], own);
    }
  }
};

}  // namespace spanwise::detail
