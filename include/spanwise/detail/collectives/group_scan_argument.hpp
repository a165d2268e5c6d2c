// The argument that `inclusive_scan` and `exclusive_scan` make for slices or segments.
#pragma once

#include <spanwise/detail/collectives/group_argument.hpp>
#include <spanwise/detail/collectives/row_scan_kernel.hpp>
#include <spanwise/detail/collectives/stepwise_scan.hpp>

namespace spanwise::detail {

template <class Groups, class Work>
struct group_scan {
  static_assert(sizeof(typename Work::totals) <= 32,
                "spanwise: a launch's scanned types have 32 bytes at most");

  static void start(queue_call& call, const Groups& groups, index_t items, const Work& work) {
    if constexpr (builds_for_gpu && !Groups::are_interleaved)
      if (runs_on_gpu(call)) return row_scan_kernel<Groups, Work>::start(call, groups, items, work);
    stepwise_scan<Groups, Work>::start(call, groups, items, work);
  }
};

template <bool Inclusive, class Reducer, class Results, class Groups>
struct bound_group_scan : bound_group_reduction<Reducer, Results, Groups, Results::rank> {
  static constexpr bool is_scan = true, is_inclusive = Inclusive;
  template <class Grid, class Work>
  using kernel = group_launch<group_scan, bound_group_scan, Grid, Work>;
};

template <bool Inclusive, class Reduction>
struct group_scan_argument : Reduction {
  auto bind(const binding& to) const {
    const auto bound = Reduction::bind(to);
    return bound_group_scan<Inclusive, decltype(bound.reducer), decltype(bound.results),
                            decltype(bound.groups)>{bound};
  }
};

template <bool Inclusive, class Operator, class Source, class Splitter>
auto scan_groups(const char* name, const Operator& op, const split<Source, Splitter>& by) {
  const auto reduction = group_argument_for(name, op, by.source, by);
  using reducer = decltype(reduction.reducer);
  static_assert(std::is_same_v<typename reducer::state, typename reducer::value_type>,
                "spanwise: a scan takes sum, minimum, maximum or combine_with");
  return group_scan_argument<Inclusive, std::remove_const_t<decltype(reduction)>>{reduction};
}

}  // namespace spanwise::detail
