// Scans groups whose items are neighbours, on a GPU, in one pass. A warp stages whole groups, or a
// piece of a long one, and each thread scans a run of 32.
#pragma once

#include <spanwise/detail/collectives/group_path.hpp>
#include <spanwise/detail/collectives/look_back.hpp>

namespace spanwise::detail {

template <class Groups, class Work>
struct row_scan_kernel {
  using totals = typename Work::totals;
  using message = tile_message<totals>;
  static constexpr int width = gpu::warp_size, batch = piece_length, rounds = 8;
  /// The two halves of an AMD GPU's wavefront could not wait for each other.
  static constexpr int warps = sizeof(totals) <= 16 && !SPANWISE_TARGET_AMD ? 2 : 1;
  static constexpr int threads = warps * width;
  static constexpr std::uint64_t element_sizes = Work::element_sizes;

  group_path<Groups> path;
  Work work;
  message* messages;
  [[no_unique_address]] start_order order;

  static void start(queue_call& call, const Groups& groups, index_t items, const Work& work) {
    const group_path<Groups> path{groups, items + groups.count};
    start_kernel(call,
                 row_scan_kernel{path, work, blank_messages<totals>(call, path.slots()),
                                 start_order::for_launch(call)},
                 {divide_rounding_up(path.windows(), warps), 0});
  }

  void on_host(index_t, index_t) const { __builtin_trap(); }  // That is stepwise_scan's work.

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t team, int thread) const {
    const index_t from = (order.number_of(team, thread) * warps + thread / width) * path.window;
    const index_t to = smaller(from + path.window, path.length);
    if (from >= to) return;
    const index_t first_group = path.group_at(from, thread % width);
    path.prefetch(work, first_group, from, thread % width);
    const index_t skipped = path.items_before(first_group, from);
    const bool has_later_piece =
        skipped != 0 &&
        path.start_of(first_group) + skipped < smaller(to, path.start_of(first_group + 1) - 1);
    // A later piece goes last: if it waited first, each long group would wait for the one before.
    bool is_last = false;
    for (index_t group = first_group + (skipped != 0 ? 1 : 0); !is_last;) {
      is_last = group >= path.groups.count || path.start_of(group) >= to;
      if (is_last && !has_later_piece) return;
      group += scan_batch(is_last ? first_group : group, is_last ? skipped : 0, to, thread);
    }
  }

 private:
  /// Returns how many groups it took.
  SPANWISE_DETAIL_INLINE int scan_batch(index_t group, index_t skipped, index_t to,
                                        int thread) const {
    const Groups& groups = path.groups;
    const int lane = thread % width;
    // A spare value after each run avoids bank conflicts.
    totals* const room =
        gpu::team_storage<totals, warps*(batch + width)>() + thread / width * (batch + width);
    const auto staged = [&](unsigned i)
                            SPANWISE_DETAIL_INLINE -> totals& { return room[i + i / width]; };
    int* const starts = gpu::team_storage<int, threads>() + (thread - lane);

    // Each lane looks at one of the next groups.
    const index_t own_begin = groups.begin(smaller(group + lane, groups.count));
    const index_t own_end = groups.begin(smaller(group + lane + 1, groups.count));
    const index_t begin = gpu::shuffle(own_begin, 0);
    const bool is_piece = gpu::shuffle(own_end, 0) - begin > batch;
    const auto first = static_cast<int>(smaller(own_begin - begin, batch));
    const auto end =
        static_cast<int>(smaller(own_end - begin - skipped, is_piece ? batch : 2 * batch));
    const int runs = (end - first + width - 1) / width;
    int runs_through = runs;
    for (int distance = 1; distance < width; distance *= 2)
      if (const int lower = gpu::shuffle(runs_through, lane - distance); lane >= distance)
        runs_through += lower;
    const bool fits = is_piece ? lane == 0 : own_begin + group + lane < to && runs_through <= width;
    const int whole = __builtin_popcount(gpu::ballot(fits)), count = gpu::shuffle(end, whole - 1);
    starts[lane] = fits ? first : batch;
    gpu::warp_barrier();

    const auto member_of = [&](index_t i) SPANWISE_DETAIL_INLINE {
      return is_piece ? groups.member(group, skipped + i, begin + skipped + i)
                      : path.member_of_batch(group, begin, starts, i);
    };
#pragma unroll 1
    for (int next = 0; next < count; next += rounds * width)
      work.template for_each_round<rounds>(
          count - next, lane, [&](index_t i) SPANWISE_DETAIL_INLINE { return member_of(next + i); },
          [&](int round, const auto& run) SPANWISE_DETAIL_INLINE {
            staged(next + round * width + lane) = run(work.identity());
          });
    gpu::warp_barrier();

    // Now each lane takes one run.
    if (!fits) runs_through = 2 * width;
    int owner = 0;
    for (int step = width / 2; step > 0; step /= 2)
      owner += gpu::shuffle(runs_through, owner + step - 1) <= lane ? step : 0;
    const int owner_through = gpu::shuffle(runs_through, owner);
    const int earlier_runs = lane - (owner_through - gpu::shuffle(runs, owner));
    const int run_first = gpu::shuffle(first, owner) + earlier_runs * width;
    const int owner_end = gpu::shuffle(end, owner);
    const bool has_run = owner < whole && lane < owner_through;
    const int run_end =
        has_run ? static_cast<int>(smaller(run_first + width, owner_end)) : run_first;

    totals before_run = work.identity(), before_piece = work.identity();
    if (is_piece || gpu::ballot(has_run && earlier_runs > 0) != 0) {
      totals total = work.identity();
#pragma unroll 8
      for (int i = run_first; i < run_end; ++i) total = work.combine(total, staged(i));
#pragma unroll 8
      for (int other = 0; other < width; ++other)
        if (const totals passed = gpu::shuffle(total, other);
            other >= lane - earlier_runs && other < lane)
          before_run = work.combine(before_run, passed);
      if (is_piece)
        before_piece =
            earlier_pieces(group, begin, skipped / piece_length,
                           gpu::shuffle(work.combine(before_run, total), width - 1), lane);
    }
    totals running = work.identity();
#pragma unroll 8
    for (int i = run_first; i < run_end; ++i)
      staged(i) =
          work.combine(before_piece, work.combine(before_run, work.advance(running, staged(i))));
    gpu::warp_barrier();
#pragma unroll 8
    for (int i = lane; i < count; i += width) work.store(member_of(i).who.at, staged(i));
    gpu::warp_barrier();
    return whole;
  }

  /// Each piece sends one total: that of the largest block of 32^n pieces that it ends. So no piece
  /// waits for a chain of others.
  SPANWISE_DETAIL_INLINE totals earlier_pieces(index_t group, index_t begin, index_t piece,
                                               totals own, int lane) const {
    const auto message_of = [&](index_t sender) SPANWISE_DETAIL_INLINE -> message& {
      return gpu::in_global_memory(messages)[path.slot_of(group, begin, sender)];
    };
    totals before = work.identity();
    bool has_sent = false;
#pragma unroll 1
    for (index_t block = piece, size = 1;; block /= width, size *= width) {
      const auto place = static_cast<int>(block % width);
      if (!has_sent && place != width - 1) {
        if (lane == 0) message_of(piece).send(message::own_total, own);
        has_sent = true;
      }
      if (block == 0) return before;
      totals sent = work.identity(), earlier = work.identity();
      if (lane < place) message_of((block - place + lane + 1) * size - 1).await(sent);
      for (int other = 0; other < place; ++other)
        earlier = work.combine(earlier, gpu::shuffle(sent, other));
      own = work.combine(earlier, own);
      before = work.combine(earlier, before);
    }
  }
#endif
};

}  // namespace spanwise::detail
