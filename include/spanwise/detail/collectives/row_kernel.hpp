// Reduces groups whose items are neighbours, such as rows or segments, whatever their lengths.
// Whichever warp or host thread finishes a long group's last piece combines the pieces.
#pragma once

#include <spanwise/detail/collectives/group_path.hpp>
#include <spanwise/detail/collectives/look_back.hpp>

namespace spanwise::detail {

template <class Groups, class Work, int Threads = 128>
struct row_kernel {
  using totals = typename Work::totals;
  static constexpr int threads = Threads, width = gpu::warp_size, warps = threads / width;
  static constexpr std::uint64_t element_sizes = Work::element_sizes;
  /// A warp runs this many items for each of its threads, and then combines them.
  static constexpr int rounds = static_cast<int>(smaller(8, 128 / sizeof(totals)));
  static constexpr int batch = rounds * width, resident_teams = sizeof(totals) <= 8 ? 8 : 0;

  group_path<Groups> path;
  Work work;
  tile_message<totals>* partials;  ///< Unlike plain values, these need no fence.
  unsigned* arrivals;              ///< In the slot of a group's first piece.

  static row_kernel prepared(queue_call& call, const Groups& groups, index_t items,
                             const Work& work) {
    const group_path<Groups> path{groups, items + groups.count};
    void* const zeros =
        call.zeroed_temporary(path.slots() * (sizeof(tile_message<totals>) + sizeof(unsigned)));
    auto* const partials = static_cast<tile_message<totals>*>(zeros);
    void* const arrivals = partials + path.slots();
    return {path, work, partials, static_cast<unsigned*>(arrivals)};
  }

  static void start(queue_call& call, const Groups& groups, index_t items, const Work& work) {
    const row_kernel kernel = prepared(call, groups, items, work);
    const index_t windows = kernel.path.windows();
    start_kernel(call, kernel, {divide_rounding_up(windows, warps), windows});
  }

  SPANWISE_DETAIL_INLINE auto storer() const {
    return [this](index_t group, const totals& total)
               SPANWISE_DETAIL_INLINE { work.store(path.groups.point_of(group), total); };
  }

  void on_host(index_t first_window, index_t end_window) const {
    run_on_host(first_window, end_window, storer());
  }

  SPANWISE_DETAIL_INLINE bool is_last_to_send(index_t group, index_t begin, index_t first,
                                              index_t pieces, const totals& total) const {
    on_this_device{}(partials)[path.slot_of(group, begin, first / piece_length)].send(
        tile_message<totals>::own_total, total);
    return __atomic_add_fetch(on_this_device{}(arrivals) + path.slot_of(group, begin, 0), 1,
                              __ATOMIC_RELAXED) == pieces;
  }

  SPANWISE_DETAIL_INLINE totals total_of_piece(index_t group, index_t begin, index_t piece) const {
    totals total = work.identity();
    on_this_device{}(partials)[path.slot_of(group, begin, piece)].await(total);
    return total;
  }

  /// Calls `finish(group, total)` for each group that it completes.
  SPANWISE_DETAIL_INLINE void run_on_host(index_t first_window, index_t end_window,
                                          const auto& finish) const {
    path.for_each_piece(
        first_window, end_window,
        [&](index_t group, index_t begin, index_t length, index_t first) SPANWISE_DETAIL_INLINE {
          const auto add = [&](totals& to, index_t i) SPANWISE_DETAIL_INLINE {
            work.add(to, path.groups.member(group, first + i, begin + first + i));
          };
          totals total = work.identity();
          if (length <= group_lanes) {
            SPANWISE_DETAIL_KEEP_SCALAR
            for (index_t i = 0; i < length; ++i) add(total, i);
          } else {
            total = work.total_in_lanes(smaller(length - first, piece_length), add);
          }
          if (const index_t pieces = pieces_in(length); pieces > 1) {
            if (!is_last_to_send(group, begin, first, pieces, total)) return;
            total = work.total_in_lanes(pieces, [&](totals& lane, index_t piece) {
              lane = work.combine(lane, total_of_piece(group, begin, piece));
            });
          }
          finish(group, total);
        });
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t team, int thread) const {
    run_window(team * warps + thread / width, thread, storer());
  }

  SPANWISE_DETAIL_INLINE void run_window(index_t number, int thread, const auto& finish) const {
    const Groups& groups = path.groups;
    const int lane = thread % width;
    const index_t from = number * path.window, to = smaller(from + path.window, path.length);
    if (from >= to) return;
    // A spare value after each 32 keeps groups of an even length free of bank conflicts.
    totals* const staged =
        gpu::team_storage<totals, warps*(batch + rounds)>() + thread / width * (batch + rounds);
    int* const starts = gpu::team_storage<int, threads>() + (thread - lane);

    index_t group = path.group_at(from, lane);
    // A gather would first have to wait for its indices.
    if constexpr (!Work::gathers) path.prefetch(work, group, from, lane);
    for (index_t skipped = path.items_before(group, from); group < groups.count; skipped = 0) {
      // Each lane looks at one of the next groups.
      const index_t own_begin = groups.begin(smaller(group + lane, groups.count));
      const index_t own_end = groups.begin(smaller(group + lane + 1, groups.count));
      const index_t begin = gpu::shuffle(own_begin, 0), length = gpu::shuffle(own_end, 0) - begin;
      if (begin + group >= to) return;
      const bool fits = skipped == 0 && own_begin + group + lane < to && own_end - begin <= batch;
      if (const int whole = __builtin_popcount(gpu::ballot(fits)); whole > 0) {
        const auto first = static_cast<int>(own_begin - begin);
        const int end = fits ? static_cast<int>(own_end - begin) : first;
        starts[lane] = fits ? first : batch;
        gpu::warp_barrier();
        if (const int count = gpu::shuffle(end, whole - 1); count > 0)
          work.template for_each_round<rounds>(
              count, lane,
              [&](int i)
                  SPANWISE_DETAIL_INLINE { return path.member_of_batch(group, begin, starts, i); },
              [&](int round, const auto& run) SPANWISE_DETAIL_INLINE {
                staged[round * (width + 1) + lane] = run(work.identity());
              });
        gpu::warp_barrier();
        const totals total = total_of_staged(staged, fits ? first : 0, fits ? end : 0, lane);
        if (fits) finish(group + lane, total);
        gpu::warp_barrier();
        group += whole;
      } else {
        if (skipped < smaller(length, to - begin - group))
          run_piece(group, begin, length, skipped, lane, finish);
        ++group;
      }
    }
  }

 private:
  /// Of the lane's own group, which runs from `first` to `end`.
  SPANWISE_DETAIL_INLINE totals total_of_staged(const totals* staged, int first, int end,
                                                int lane) const {
    const auto total_of = [&](unsigned from, unsigned to, unsigned step) SPANWISE_DETAIL_INLINE {
      totals total = work.identity();
      for (unsigned i = from; i < to; i += step) total = work.combine(total, staged[i + i / width]);
      return total;
    };
    const bool is_short = end - first <= group_lanes;
    totals own = total_of(first, is_short ? end : first, 1);
    for (unsigned others = gpu::ballot(!is_short); others != 0; others &= others - 1) {
      const int owner = __builtin_ctz(others);
      const totals total = fold_warp(
          total_of(gpu::shuffle(first, owner) + lane, gpu::shuffle(end, owner), width), lane);
      if (const totals passed = gpu::shuffle(total, 0); lane == owner) own = passed;
    }
    return own;
  }

  /// Only lane 0's result has meaning.
  SPANWISE_DETAIL_INLINE totals fold_warp(totals value, int lane) const {
    for (int half = width / 2; half > 0; half /= 2)
      value = work.combine(value, gpu::shuffle(value, lane + half));
    return value;
  }

  SPANWISE_DETAIL_INLINE void run_piece(index_t group, index_t begin, index_t length, index_t first,
                                        int lane, const auto& finish) const {
    totals total = work.identity();
    const index_t end = smaller(first + piece_length, length);
#pragma unroll 1
    for (index_t next = first; next < end; next += batch)
      work.template for_each_round<rounds>(
          static_cast<int>(smaller(end - next, batch)), lane,
          [&](int i) SPANWISE_DETAIL_INLINE {
            return path.groups.member(group, next + i, begin + next + i);
          },
          [&](int, const auto& run) SPANWISE_DETAIL_INLINE { work.add_with(total, run); });
    total = fold_warp(total, lane);

    if (const index_t pieces = pieces_in(length); pieces > 1) {
      if (gpu::ballot(lane == 0 && is_last_to_send(group, begin, first, pieces, total)) == 0)
        return;
      total = work.identity();
#pragma unroll 1
      for (index_t piece = lane; piece < pieces; piece += width)
        total = work.combine(total, total_of_piece(group, begin, piece));
      total = fold_warp(total, lane);
    }
    if (lane == 0) finish(group, total);
  }
#endif
};

}  // namespace spanwise::detail
