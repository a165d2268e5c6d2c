// A reduction of segments that also gives the dot product of its results and a vector.
#pragma once

#include <spanwise/detail/collectives/binned_sum.hpp>
#include <spanwise/detail/collectives/group_argument.hpp>

namespace spanwise::detail {

template <class Groups, class Work>
struct dotted_row_kernel {
  using rows_type = row_kernel<Groups, Work, reduction_lanes>;
  static constexpr int threads = reduction_lanes, most_teams = 2048, long_row = 12,
                       resident_teams = 2;
  static constexpr std::uint64_t element_sizes = Work::element_sizes;

  rows_type rows;
  index_t teams;
  binned_sum* partials;
  unsigned* arrivals;
  bool rows_are_stored;

  static void start(queue_call& call, const Groups& groups, index_t items, const Work& work) {
    // With long rows, reading the results again costs a GPU less than this kernel's registers do.
    const bool stores_first =
        runs_on_gpu(call) && items >= items_that_fill_a_gpu && items / long_row >= groups.count;
    if constexpr (builds_for_gpu)
      if (stores_first) row_kernel<Groups, Work>::start(call, groups, items, work);
    const rows_type rows = rows_type::prepared(call, groups, stores_first ? 0 : items, work);
    const index_t wanted = stores_first ? divide_rounding_up(groups.count, index_t{threads} * 16)
                                        : divide_rounding_up(rows.path.windows(), rows_type::warps);
    const index_t teams = larger(smaller(wanted, most_teams), 1);
    start_kernel(call,
                 dotted_row_kernel{rows, teams, temporary_for<binned_sum>(call, teams),
                                   call.arrival_counter(), stores_first},
                 {teams, teams});
  }

  void on_host(index_t first_team, index_t end_team) const {
    binned_sum dot;
    const index_t first = block_of(rows.path.windows(), first_team, teams).begin;
    const index_t end = block_of(rows.path.windows(), end_team - 1, teams).end;
    if (first < end) rows.run_on_host(first, end, adder_to(dot));
    for (index_t team = first_team; team < end_team; ++team) partials[team] = dot, dot = {};
    if (__atomic_add_fetch(arrivals, end_team - first_team, __ATOMIC_ACQ_REL) != teams) return;
    *arrivals = 0;
    for (index_t team = 0; team < teams; ++team) dot.merge(partials[team]);
    bound().store_dot(dot);
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t team, int thread) const {
    const reproducible_reducer<double> reducer;
    binned_sum dot;
    if (rows_are_stored) {
      add_stored_rows(dot, team * threads + thread);
    } else {
#pragma unroll 1
      for (index_t window = team * rows_type::warps + thread / gpu::warp_size;
           window * rows.path.window < rows.path.length; window += teams * rows_type::warps)
        rows.run_window(window, thread, adder_to(dot));
    }
    dot = fold_team(reducer, dot, thread);
    if (thread == 0) partials[team] = dot;
    if (!arrives_last(arrivals, teams, thread)) return;
    dot = {};
    for (index_t other = thread; other < teams; other += threads) dot.merge(partials[other]);
    dot = fold_team(reducer, dot, thread);
    if (thread == 0) bound().store_dot(dot);
  }
#endif

 private:
  SPANWISE_DETAIL_INLINE const auto& bound() const { return member<2>(rows.work.work.bound); }

  SPANWISE_DETAIL_INLINE auto weight_of(index_t row) const {
    return on_this_device{}(bound().weights.data())[row * bound().weights.stride(0)];
  }

  SPANWISE_DETAIL_INLINE auto adder_to(binned_sum& dot) const {
    return [this, &dot](index_t row, const typename Work::totals& total) SPANWISE_DETAIL_INLINE {
      rows.storer()(row, total);
      dot.add(weight_of(row) * total.value);
    };
  }

  SPANWISE_DETAIL_INLINE void add_stored_rows(binned_sum& dot, index_t first) const {
    constexpr int in_flight = 4;
    const index_t step = teams * threads, count = rows.path.groups.count;
    for (; first < count; first += in_flight * step) {
      double terms[in_flight];
      for (int i = 0; i < in_flight; ++i) {
        const index_t row = smaller(first + i * step, count - 1);
        terms[i] = weight_of(row) * bound().result(row);
      }
      for (int i = 0; i < in_flight; ++i)
        if (first + i * step < count) dot.add(terms[i]);
    }
  }
};

/// It must be the third argument of its launch, and the only reduction.
template <class Rows, class Weights, class Dot>
struct bound_dotted_rows : Rows {
  template <class Grid, class Work>
  using kernel = group_launch<dotted_row_kernel, bound_dotted_rows, Grid, Work>;

  Weights weights;
  Dot* dot;

  SPANWISE_DETAIL_INLINE void store_dot(const binned_sum& total) const {
    *dot = static_cast<Dot>(reproducible_operator{}.reducer_for<Dot>().finish(total));
  }
};

template <class Rows, class Weights, class Dot>
struct dotted_rows_argument : Rows {
  static constexpr int footprints = Rows::footprints + 2;

  Weights weights;
  part_of<Dot> dot;

  void describe(footprint* own) const {
    Rows::describe(own);
    own[Rows::footprints] = footprint_of(weights, use::read, "w");
    own[Rows::footprints + 1] = footprint_of(dot, use::overwrite, "the dot product");
  }
  auto bind(const binding& to) const {
    const footprint* const own = to.footprints + Rows::footprints;
    const auto placed =
        view_of<const typename Weights::value_type, 1, typename Weights::layout_type>(own[0]);
    return bound_dotted_rows<decltype(Rows::bind(to)), std::remove_const_t<decltype(placed)>, Dot>{
        Rows::bind(to), placed, static_cast<Dot*>(own[1].data)};
  }
};

}  // namespace spanwise::detail
