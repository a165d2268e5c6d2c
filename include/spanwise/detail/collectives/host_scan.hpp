// A scan on CPU threads, in three steps, as they cannot wait for each other cheaply.
#pragma once

#include <spanwise/detail/collectives/scan_tiles.hpp>

namespace spanwise::detail {

template <class Reducer, class Values>
struct host_scan : scan_tiles<Reducer, Values> {
  using base = scan_tiles<Reducer, Values>;
  using base::combiner, base::length_of, base::tiles;
  using base::reducer, base::values, base::count, base::threads, base::run, base::tile;
  using T = typename Reducer::state;

  static constexpr bool is_for_cpus_only = true;

  enum class step { total_each_tile, chain_tiles, scan_each_tile };

  T* before_tile;  ///< One for each tile, and then the total.
  T* before_run;   ///< Within its tile. Unused if the order does not matter.
  step current;

  static void start(queue_call& call, const base& scan) {
    const index_t tile_count = scan.tiles();
    host_scan kernel{scan,
                     temporary_for<T>(call, tile_count + 1),
                     temporary_for<T>(call, Reducer::ignores_order ? 0 : tile_count * threads),
                     {}};
    for (const step next : {step::total_each_tile, step::chain_tiles, step::scan_each_tile}) {
      kernel.current = next;
      start_kernel(call, kernel, {1, next == step::chain_tiles ? 1 : tile_count});
    }
  }

  void on_host(index_t first_tile, index_t end_tile) const {
    if (current == step::chain_tiles) {
      T running = reducer.identity();
      for (index_t number = 0; number < tiles(); ++number)
        running = reducer.combine(running, std::exchange(before_tile[number], running));
      before_tile[tiles()] = running;
      return;
    }
    for (index_t number = first_tile; number < end_tile; ++number) {
      if (current == step::total_each_tile) {
        before_tile[number] = total_of(number);
      } else {
        scan_tile(number);
      }
    }
  }

 private:
  SPANWISE_DETAIL_INLINE T total_from(index_t first, int length) const {
    if (length <= 0) return reducer.identity();
    T total = values.load(first);
    for (int i = 1; i < length; ++i) total = reducer.combine(total, values.load(first + i));
    return total;
  }

  T total_of(index_t number) const {
    const int length = length_of(number), whole_runs = length / run;
    if constexpr (Reducer::ignores_order) return total_from(number * tile, length);
    T* const totals = before_run + number * threads;
    SPANWISE_DETAIL_KEEP_SCALAR
    for (int lane = 0; lane < whole_runs; ++lane)
      totals[lane] = total_from(number * tile + index_t{lane} * run, run);
    for (int lane = whole_runs; lane < threads; ++lane)
      totals[lane] = total_from(number * tile + index_t{lane} * run, length - lane * run);
    return scan_team_on_host<threads>(totals, reducer.identity(), combiner());
  }

  SPANWISE_DETAIL_INLINE T scan_from(index_t first, int length, T running, T previous) const {
    for (index_t i = first; i < first + length; ++i) {
      running = reducer.combine(running, values.load(i));
      values.store(i, previous, running);
      previous = running;
    }
    return previous;
  }

  void scan_tile(index_t number) const {
    const index_t first = number * tile;
    const int length = length_of(number);
    const T before = before_tile[number];
    T last = before;
    if constexpr (requires { values.store_kept(first, first, before); }) {
      last = before_tile[number + 1];
      if (last != before) values.store_kept(first, first + length, before);
    } else if constexpr (Reducer::ignores_order) {
      last = scan_from(first, length, before, before);
    } else {
      const T* within = before_run + number * threads;
      int done = 0;
      for (; done + run <= length; done += run)
        last = scan_from(first + done, run, reducer.combine(before, *within++), last);
      if (done < length)
        last = scan_from(first + done, length - done, reducer.combine(before, *within), last);
    }
    if (first + length == count) values.store_total(last);
  }
};

}  // namespace spanwise::detail
