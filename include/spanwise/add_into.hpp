// Scatter-add to targets that the body computes. For targets known in advance see scatter_plan.hpp.
#pragma once

#include <spanwise/detail/collectives/binning_kernel.hpp>
#include <spanwise/launch.hpp>
#include <spanwise/offload/atomic.hpp>

namespace spanwise {

/// Asks for floating-point atomics: free of races, but the last bits vary from run to run.
enum unordered_tag { unordered };

/// Asks that each addend be rounded to a multiple of 2^-`fraction_bits` and added as an integer,
/// so that the order does not matter. Addends and sums must stay below 2^(63 - `fraction_bits`).
struct fixed_point {
  int fraction_bits;
};

/// What a body gets for an `add_into` without a plan.
template <class Target>
class adder {
 public:
  using value_type = typename Target::value_type;

  index_t extent(int axis) const { return target_.extent(axis); }

  /// `at` is an index, or a braced one for each axis.
  SPANWISE_DETAIL_INLINE void add(const point<Target::rank>& at, value_type addend) const {
    target_.add(at, addend);
  }

 private:
  friend struct detail::internals;

  explicit adder(const Target& target) : target_(target) {}

  Target target_;
};

namespace detail {

template <class View>
struct atomic_target {
  using value_type = typename View::value_type;
  static constexpr int rank = View::rank;

  View sums;

  index_t extent(int axis) const { return sums.extent(axis); }
  SPANWISE_DETAIL_INLINE void add(const point<rank>& at, value_type addend) const {
    atomic_add(sums[at], addend);
  }
};

template <class View>
struct integer_target : atomic_target<View> {
  private_bins<typename View::value_type> bins{};

  SPANWISE_DETAIL_INLINE void add(const point<View::rank>& at,
                                  typename View::value_type addend) const {
    if (bins.count == 0) return atomic_target<View>::add(at, addend);
    bins.add(internals::mapping_of(this->sums).offset(at), addend);
  }
};

template <int Rank>
struct fixed_point_target {
  using value_type = double;
  static constexpr int rank = Rank;

  view<std::int64_t, Rank> sums;
  /// Net overflows of each sum. Whether one happens on the way depends on the order; this does not.
  int* wraps;
  double scale;
  fault_sink sink;
  int argument;
  index_t item = 0;

  index_t extent(int axis) const { return sums.extent(axis); }

  SPANWISE_DETAIL_INLINE void add(const point<Rank>& at, double addend) const {
    std::int64_t& sum = sums[at];
    if (checked_build && sums.empty())
      return;  // Reported above; there is no counter to go with it.
    const double scaled = __builtin_rint(addend * scale);
    if (!(__builtin_fabs(scaled) < 0x1p63)) return report(&sum - sums.data(), item);
    const auto whole = static_cast<std::int64_t>(scaled);
    if (std::int64_t after = 0; __builtin_add_overflow(atomic_add(sum, whole), whole, &after))
      atomic_add(wraps[&sum - sums.data()], whole < 0 ? -1 : 1);
  }

  void report(index_t element, index_t culprit) const {
    sink.report({fault_kind::fixed_point_overflow, 0, element, 0}, argument, culprit);
  }
};

template <class Target>
struct bound_adder : bound_defaults {
  static constexpr bool repeatable = false;

  Target target;

  auto* pointer() const { return target.sums.data(); }

  template <class Item>
  SPANWISE_DETAIL_INLINE adder<Target> get(auto* data, const Item& who) const {
    Target own = target;
    own.sums = rebased(target.sums, data, who);
    if constexpr (!Item::in_phase && requires { own.item; }) own.item = who.number;
    return internals::make<adder<Target>>(own);
  }

  bound_adder for_team(index_t number) const {
    const item<1> who{number, number};
    bound_adder own = *this;
    own.target.sums = rebased(target.sums, on_this_device{}(pointer()), who);
    if constexpr (requires { own.target.item; }) own.target.item = number;
    return own;
  }
};

template <class Part>
struct summed_argument : argument_defaults {
  using view_type = view<typename Part::element_type, Part::rank, typename Part::layout_type>;
  static constexpr int footprints = 1;
  static_assert(!std::is_const_v<typename Part::element_type>,
                "spanwise: const or read-only memory cannot be written; use read");

  Part target;

  void describe(footprint* own) const { *own = footprint_of(target, use::update); }
};

template <class Part>
struct atomic_argument : summed_argument<Part> {
  using view_type = typename summed_argument<Part>::view_type;
  static_assert(std::is_arithmetic_v<typename Part::value_type> &&
                    (sizeof(typename Part::value_type) == 4 ||
                     sizeof(typename Part::value_type) == 8),
                "spanwise: add_into without a plan is for numbers of 32 or 64 bits");

  auto bind(const binding& to) const {
    const atomic_target<view_type> sums{to.own_view<view_type>()};
    if constexpr (std::is_integral_v<typename Part::value_type>) {
      return bound_adder<integer_target<view_type>>{{}, {sums}};
    } else {
      return bound_adder<atomic_target<view_type>>{{}, sums};
    }
  }
};

template <class View>
struct fixed_point_finish {
  View target;
  fixed_point_target<View::rank> from;

  void operator()(const point<View::rank>& at) const {
    const index_t element = &from.sums[at] - from.sums.data();
    if (from.wraps[element] != 0) return from.report(element, no_item);
    if (from.sums[at] != 0)
      target[at] +=
          static_cast<typename View::value_type>(static_cast<double>(from.sums[at]) / from.scale);
  }
};

template <class Part>
struct fixed_point_argument : summed_argument<Part> {
  using view_type = typename summed_argument<Part>::view_type;
  using target_type = fixed_point_target<Part::rank>;

  double scale;

  bound_adder<target_type> bind(const binding& to) const {
    const index_t size = this->target.size();
    const auto zeroed = [&](index_t element_bytes) {
      return to.call.zeroed_temporary(checked_product(to.call.name(), size, element_bytes));
    };
    const view<std::int64_t, Part::rank> sums(static_cast<std::int64_t*>(zeroed(8)),
                                              this->target.extents());
    return {{},
            {to.watched(sums), static_cast<int*>(zeroed(sizeof(int))), scale,
             to.call.watch_for_faults(), to.argument}};
  }

  void complete(const binding& to, const bound_adder<target_type>& bound) const {
    start_step(to.call, grid<Part::rank, layout_right>{this->target.extents()},
               fixed_point_finish<view_type>{to.own_view<view_type>(), bound.target});
  }
};

}  // namespace detail

/// For integers, whose sum has no order. The body gets an `adder`.
template <class Memory>
auto add_into(Memory&& memory) {
  using part = decltype(as_part(memory));
  static_assert(std::is_integral_v<typename part::value_type>,
                "spanwise: a floating-point add_into must say how it is ordered; pass a "
                "scatter_plan, fixed_point{bits} or unordered");
  return detail::atomic_argument<part>{{{}, as_part(memory)}};
}

/// For floating point, when speed matters more than repeatable bits.
template <class Memory>
auto add_into(Memory&& memory, unordered_tag) {
  return detail::atomic_argument<decltype(as_part(memory))>{{{}, as_part(memory)}};
}

/// For floating point, with the same bits in any order. Each element gets its sum in one addition,
/// after the kernel. An addend or sum that does not fit makes the next wait throw.
template <class Memory>
auto add_into(Memory&& memory, fixed_point format) {
  using part = decltype(as_part(memory));
  static_assert(std::is_floating_point_v<typename part::value_type>,
                "spanwise: fixed_point is for floating-point targets; integers need no option");
  if (format.fraction_bits < -900 || format.fraction_bits > 900)
    detail::refuse(errc::invalid_argument, "add_into: fraction_bits is ", format.fraction_bits,
                   "; it must be between -900 and 900");
  return detail::fixed_point_argument<part>{{{}, as_part(memory)},
                                            __builtin_ldexp(1.0, format.fraction_bits)};
}

}  // namespace spanwise
