// Reductions as arguments of a launch. docs/numerics.md gives the order of combination.
#pragma once

#include <spanwise/detail/collectives/reduction_kernel.hpp>
#include <spanwise/detail/collectives/single_value.hpp>
#include <spanwise/launch.hpp>
#include <spanwise/operators.hpp>

namespace spanwise {

/// What a body gets for a `reduce`. It can only be added to, any number of times.
template <class Reducer>
class accumulator {
 public:
  using value_type = typename Reducer::value_type;

  SPANWISE_DETAIL_INLINE void add(const value_type& value) const {
    detail::add_to(reducer_, *state_, value, item_);
  }

  SPANWISE_DETAIL_INLINE void operator+=(const value_type& value) const
    requires Reducer::is_sum
  {
    add(value);
  }

  /// For `argmin` and `argmax`, with an index of the caller's in place of the item's number.
  SPANWISE_DETAIL_INLINE void add(const value_type& value, index_t index) const
    requires std::is_same_v<typename Reducer::state, located<value_type>>
  {
    reducer_.add(*state_, value, index);
  }

 private:
  friend struct detail::internals;

  accumulator(const Reducer& reducer, typename Reducer::state* state, index_t item)
      : reducer_(reducer), state_(state), item_(item) {}

  Reducer reducer_;
  typename Reducer::state* state_;
  index_t item_;
};

namespace detail {

template <class Reducer, class Result>
struct bound_reduction : bound_defaults {
  using reducer_type = Reducer;
  using state = typename Reducer::state;
  /// A GPU thread holds only its own lane.
  static constexpr int own_lanes = gpu_pass || Reducer::ignores_order ? 1 : reduction_lanes;
  static constexpr bool repeatable = false;
  static constexpr bool points_to_local = true;
  static_assert(sizeof(state) <= 128, "spanwise: a reduced type has 128 bytes at most");

  Reducer reducer;
  Result* result;
  state* partials;         ///< One for each team.
  state* lanes = nullptr;  ///< Set by the kernel.

  state* pointer() const { return lanes; }
  SPANWISE_DETAIL_INLINE accumulator<Reducer> get(state* all, const auto& who) const {
    return internals::make<accumulator<Reducer>>(reducer, all + (own_lanes == 1 ? 0 : who.lane),
                                                 who.number);
  }
  SPANWISE_DETAIL_INLINE void store(const state& total) const {
    *result = static_cast<Result>(reducer.finish(total));
  }
};

template <class Reducer, class Result>
struct reduction_argument : argument_defaults {
  static constexpr int footprints = 1;
  static constexpr bool fits_a_team = false;

  Reducer reducer;
  part_of<Result> result;

  void describe(footprint* own) const { *own = footprint_of(result, use::overwrite); }
  bound_reduction<Reducer, Result> bind(const binding& to) const {
    return {{},
            reducer,
            static_cast<Result*>(to.footprints->data),
            temporary_for<typename Reducer::state>(to.call, reduction_plan(to.items).teams)};
  }
};

}  // namespace detail

/// An argument whose body parameter is an `accumulator`. `result` is overwritten with the
/// combination of all that the items add. If it is a host variable, `launch` waits for it; if it is
/// an array or part of one element, it stays on the device.
template <class Operator, class Result>
auto reduce(const Operator& op, Result&& result) {
  using result_type = detail::single_value_type<Result>;
  static_assert(!std::is_const_v<result_type>, "spanwise: a reduction's result cannot be const");
  const auto reducer = op.template reducer_for<result_type>();
  return detail::reduction_argument<std::remove_const_t<decltype(reducer)>, result_type>{
      {}, reducer, detail::single_value("reduce", std::forward<Result>(result))};
}

}  // namespace spanwise
