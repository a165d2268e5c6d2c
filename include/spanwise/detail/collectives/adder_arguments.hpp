// The arguments that `add_into` makes for integers, and for unordered sums.
#pragma once

#include <spanwise/detail/collectives/binning_kernel.hpp>
#include <spanwise/detail/contract/complex_like.hpp>
#include <spanwise/detail/contract/ieee_flags.hpp>
#include <spanwise/detail/launch/arguments.hpp>
#include <spanwise/handles.hpp>

namespace spanwise::detail {

template <class View>
struct atomic_target {
  using value_type = typename View::value_type;
  static constexpr int rank = View::rank;

  View sums;
  fault_site site;

  SPANWISE_DETAIL_INLINE void add(const point<rank>& at, value_type addend) const {
    if constexpr (complex_like<value_type>) {
      // Sound: the standard lets a complex number be used as an array of its two parts.
      auto& parts = reinterpret_cast<typename value_type::value_type(&)[2]>(sums[at]);
      atomic_add(parts[0], addend.real());
      atomic_add(parts[1], addend.imag());
    } else {
      atomic_add(sums[at], addend);
    }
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

  index_t possible_bins() const { return this->sums.is_dense() ? this->sums.size() : 0; }
  SPANWISE_DETAIL_INLINE void pass_on(int first, int step) const {
    bins.pass_on(on_this_device{}(this->sums.data()), first, step);
  }
};

template <class Target>
struct bound_adder : bound_defaults {
  static constexpr int kernel_rank = std::is_integral_v<typename Target::value_type> ? 1 : 0;
  /// A large target in fixed point keeps the ordinary kernel, which needs fewer registers.
  static constexpr bool offers_kernel = requires(Target target) { target.wraps; };
  template <class Grid, class Work>
  using kernel = binning_kernel<Grid, Work>;

  using item_state = std::conditional_t<holds_addends<Target>, held_addends, nothing>;

  Target target;

  auto* pointer() const { return target.sums.data(); }

  template <class Item>
  SPANWISE_DETAIL_INLINE adder<Target> get(auto* data, const Item& who) const {
    Target own = target;
    own.sums = rebased(target.sums, data, who);
    if constexpr (!Item::in_phase) own.site.item = who.number;
    return internals::make<adder<Target>>(own);
  }

  SPANWISE_DETAIL_INLINE static void before_body([[maybe_unused]] item_state& state,
                                                 [[maybe_unused]] adder<Target>& given) {
    if constexpr (holds_addends<Target>) internals::contents(given).start_item(state);
  }
  SPANWISE_DETAIL_INLINE static void after_body(const void*, const auto& /*who*/,
                                                [[maybe_unused]] const adder<Target>& given) {
    if constexpr (holds_addends<Target>) internals::contents(given).finish_item();
  }

  bound_adder for_team(index_t number) const {
    const item<1> who{number, number};
    bound_adder own = *this;
    own.target.sums = rebased(target.sums, on_this_device{}(pointer()), who);
    own.target.site.item = number;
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
  static_assert(
      (std::is_arithmetic_v<typename Part::value_type> &&
       (sizeof(typename Part::value_type) == 4 || sizeof(typename Part::value_type) == 8)) ||
          (complex_like<typename Part::value_type> && sizeof(typename Part::value_type) <= 16),
      "spanwise: add_into without a plan is for numbers of 32 or 64 bits");

  auto bind(const binding& to) const {
    const atomic_target<view_type> sums{to.own_view<view_type>(), to.site()};
    if constexpr (std::is_integral_v<typename Part::value_type>) {
      return bound_adder<integer_target<view_type>>{{}, {sums}};
    } else {
      return bound_adder<atomic_target<view_type>>{{}, sums};
    }
  }
};

}  // namespace spanwise::detail
