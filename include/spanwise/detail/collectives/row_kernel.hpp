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
  static constexpr int rounds =
      static_cast<int>(smaller(Work::gathers ? 12 : 8, 128 / sizeof(totals)));
  static constexpr int batch = rounds * width, resident_teams = Work::is_light  ? 7
                                                                : Work::gathers ? 4
                                                                                : 0;
  /// One warp takes all of a group up to this length, which spares it waiting for others.
  static constexpr index_t longest_unshared = 2 * piece_length;

  group_path<Groups> path;
  Work work;
  tile_message<totals>* partials;  ///< Unlike plain values, these need no fence.
  unsigned* arrivals;              ///< In the slot of a group's first piece.

  static row_kernel prepared(queue_call& call, const Groups& groups, index_t items,
                             const Work& work) {
    group_path<Groups> path{groups, items + groups.count};
    path.fit_window_to(batch);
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
    index_t group = path.group_at(from, lane);
    // With short rows, gathers leave the cache no room for a whole window.
    if (!Work::gathers || path.groups_for_each_step < 1.0 / 16)
      path.prefetch(work, group, from, lane);
    index_t begin = groups.begin(group), own_end = end_of_next(group, lane);

    // Places count from `begin`, which keeps them in 32 bits. `room` is what is left of the window.
    // A group that began in an earlier one may have a piece that begins in this.
    const index_t earlier = from - begin - group;
    index_t skipped = earlier > 0 ? path.in_whole_pieces(earlier) : 0;
    int room = static_cast<int>(to - from + earlier - skipped);
    for (bool has_begun = earlier > 0; has_begun || room > 0; has_begun = false, skipped = 0) {
      const int end = static_cast<int>(smaller(own_end - begin, batch + 1));
      const int lower_end = gpu::shuffle(end, lane - 1), first = lane == 0 ? 0 : lower_end;
      const bool fits = !has_begun && end <= batch && first + lane < room;
      const int whole = __builtin_popcount(gpu::ballot(fits)), taken = whole > 0 ? whole : 1;
      const index_t length = gpu::shuffle(own_end, taken - 1) - begin;
      const bool has_piece =
          !has_begun || (length > longest_unshared && skipped < length && room > 0);
      room = static_cast<int>(larger(room + skipped - length - taken, 0));
      own_end = end_of_next(group + taken, lane);  // It arrives while these groups run.
      if (whole > 0) {
        run_batch(group, begin, static_cast<int>(length), fits ? first : batch, fits ? end : 0,
                  thread, finish);
      } else if (has_piece) {
        run_piece(group, begin, length, skipped, lane, finish);
      }
      group += taken, begin += length;
    }
  }

 private:
  /// Each lane looks at one of the groups from `group` on.
  SPANWISE_DETAIL_INLINE index_t end_of_next(index_t group, int lane) const {
    return path.groups.begin(smaller(group + lane + 1, path.groups.count));
  }

  /// Runs `count` items, of which the lane's own group has those from `first` to `end`. A lane with
  /// no group has them the wrong way round.
  SPANWISE_DETAIL_INLINE void run_batch(index_t group, index_t begin, int count, int first, int end,
                                        int thread, const auto& finish) const {
    const int lane = thread % width;
    constexpr int room = batch + rounds;
    totals* const staged = gpu::team_storage<totals, warps * room>() + thread / width * room;
    // A spare value after each 32 keeps groups of such lengths free of bank conflicts.
    const unsigned spare = gpu::shuffle(end, 0) % 4 == 0 ? 1 : 0;
    int* const starts = gpu::team_storage<int, threads>() + (thread - lane);
    starts[lane] = first;
    gpu::warp_barrier();
    if (count > 0)
      work.template for_each_round<rounds>(
          count, lane,
          [&](index_t i)
              SPANWISE_DETAIL_INLINE { return path.member_of_batch(group, begin, starts, i); },
          [&](int round, const auto& run) SPANWISE_DETAIL_INLINE {
            staged[round * (width + spare) + lane] = run(work.identity());
          });
    gpu::warp_barrier();
    const totals total = total_of_staged(staged, spare, first, end, lane);
    if (first <= end) finish(group + lane, total);
    gpu::warp_barrier();
  }

  SPANWISE_DETAIL_INLINE totals total_of_staged(const totals* staged, unsigned spare, int first,
                                                int end, int lane) const {
    const auto add = [&](totals& to, unsigned i) SPANWISE_DETAIL_INLINE {
      to = work.combine(to, staged[i + i / width * spare]);
    };
    const bool is_short = end - first <= group_lanes;
    totals own = work.identity();
    const int short_end = is_short ? end : first;
    if (spare == 0) {
      const totals* next = staged + first;
#pragma unroll 1
      for (int left = short_end - first; left >= 4; left -= 4, next += 4)
        for (int i = 0; i < 4; ++i) own = work.combine(own, next[i]);
      for (int i = 0; i < 3; ++i)
        if (i < (larger(short_end - first, 0) & 3)) own = work.combine(own, next[i]);
    } else {
#pragma unroll 4
      for (int i = first; i < short_end; ++i) add(own, i);
    }

    // Four longer groups go at once. Each has eight threads, and each of those four of its lanes.
    constexpr int sharers = 8, lanes_each = group_lanes / sharers;
    for (unsigned waiting = gpu::ballot(!is_short); waiting != 0;) {
      const int rank = __builtin_popcount(waiting & ((1U << lane) - 1));
      const bool is_served = (waiting >> lane & 1) != 0 && rank < width / sharers;
      int owner = -1;
      for (int part = 0; part < width / sharers; ++part, waiting &= waiting - 1)
        if (part == lane / sharers && waiting != 0) owner = __builtin_ctz(waiting);
      const int owners_first = gpu::shuffle(first, owner), owners_end = gpu::shuffle(end, owner);
      totals lanes[lanes_each];
      for (totals& each : lanes) each = work.identity();
#pragma unroll 1
      for (int i = owners_first + lane % sharers; owner >= 0 && i < owners_end; i += group_lanes)
        for (int k = 0; k < lanes_each; ++k)
          if (i + k * sharers < owners_end) add(lanes[k], i + k * sharers);
      totals total = fold_halves<lanes_each>(work, lanes);
      for (int half = sharers / 2; half > 0; half /= 2)
        total = work.combine(total, gpu::shuffle(total, lane + half));
      if (const totals passed = gpu::shuffle(total, rank * sharers); is_served) own = passed;
    }
    return own;
  }

  /// Only lane 0's result has meaning.
  SPANWISE_DETAIL_INLINE totals fold_warp(totals value, int lane) const {
    for (int half = width / 2; half > 0; half /= 2)
      value = work.combine(value, gpu::shuffle(value, lane + half));
    return value;
  }

  SPANWISE_DETAIL_INLINE totals total_of_items(index_t group, index_t begin, index_t first,
                                               int count, int lane) const {
    totals total = work.identity();
#pragma unroll 1
    for (; count > 0; count -= batch, first += batch)
      work.template for_each_round<rounds>(
          count, lane,
          [&](index_t i) SPANWISE_DETAIL_INLINE {
            return path.groups.member(group, first + i, begin + first + i);
          },
          [&](int, const auto& run) SPANWISE_DETAIL_INLINE { work.add_with(total, run); });
    return fold_warp(total, lane);
  }

  /// Runs the piece from `first` on, or all of a group that is not shared.
  SPANWISE_DETAIL_INLINE void run_piece(index_t group, index_t begin, index_t length, index_t first,
                                        int lane, const auto& finish) const {
    const bool is_shared = length > longest_unshared;
    totals total = work.identity(), of_own_piece = total;
    int left = static_cast<int>(is_shared ? smaller(length - first, piece_length) : length);
#pragma unroll 1
    for (int piece = 0; left > 0; ++piece, left -= piece_length) {
      total = total_of_items(group, begin, first + piece * piece_length,
                             static_cast<int>(smaller(left, piece_length)), lane);
      if (const totals passed = gpu::shuffle(total, 0); lane == piece)
        of_own_piece = work.combine(of_own_piece, passed);
    }
    const index_t pieces = pieces_in(length);
    if (is_shared) {
      if (gpu::ballot(lane == 0 && is_last_to_send(group, begin, first, pieces, total)) == 0)
        return;
      of_own_piece = lanes_total_of_pieces(group, begin, pieces, lane);
    }
    if (pieces > 1) total = fold_warp(of_own_piece, lane);
    if (lane == 0) finish(group, total);
  }

  /// All have been sent, so a few are read at once.
  SPANWISE_DETAIL_INLINE totals lanes_total_of_pieces(index_t group, index_t begin, index_t pieces,
                                                      int lane) const {
    constexpr int together = rounds / 2 + 1;
    totals total = work.identity();
#pragma unroll 1
    for (index_t first = lane; first < pieces;) {
      totals sent[together];
      bool have_come = true;
      for (int k = 0; k < together; ++k) {
        const index_t slot =
            path.slot_of(group, begin, smaller(first + index_t{k} * width, pieces - 1));
        have_come &=
            on_this_device{}(partials)[slot].peek(sent[k]) != tile_message<totals>::nothing_yet;
      }
      if (!have_come) {
        gpu::let_others_run();
        continue;
      }
      for (int k = 0; k < together; ++k, first += width)
        if (first < pieces) total = work.combine(total, sent[k]);
    }
    return total;
  }
#endif
};

}  // namespace spanwise::detail
