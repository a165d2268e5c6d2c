// The arguments that `add_into` makes when it has no plan.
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
};

/// What the addends of one launch have shown of the resolution.
struct resolution_flags {
  int some_is_resolved;  ///< An addend was large enough to keep its leading digits.
  int some_is_rounded;   ///< One that was not has lost some.
};

/// The sums and wraps of imaginary parts follow all those of the real ones.
template <int Rank, class Value>
struct fixed_point_target {
  using value_type = Value;
  static constexpr int rank = Rank;

  view<std::int64_t, Rank> sums;
  fault_site site;
  /// Net overflows of each sum. Whether one happens on the way depends on the order; this does not.
  int* wraps;
  resolution_flags* flags;
  double scale;
  double resolved_units;

  SPANWISE_DETAIL_INLINE void add(const point<Rank>& at, Value addend) const {
    const index_t element = &sums[at] - sums.data();
    if constexpr (complex_like<Value>) {
      add_part(element, element, addend.real());
      add_part(element, element + sums.size(), addend.imag());
    } else {
      add_part(element, element, addend);
    }
  }

  SPANWISE_DETAIL_INLINE void add_part(index_t element, index_t part, double addend) const {
    std::int64_t& sum = sums.data()[part];
    const double units = addend * scale, rounded = __builtin_rint(units);
    if (!(__builtin_fabs(rounded) < 0x1p63)) return report(element, site.item);
    if (__builtin_fabs(rounded) >= resolved_units) {
      set_once(on_this_device{}(flags)->some_is_resolved);
    } else if (rounded != units || (units == 0 && addend != 0)) {
      set_once(on_this_device{}(flags)->some_is_rounded);
    }
    auto whole = static_cast<std::int64_t>(rounded);
    if (!pool_with_neighbours(&sum, whole)) return;
    if (std::int64_t after = 0; __builtin_add_overflow(atomic_add(sum, whole), whole, &after))
      atomic_add(wraps[part], whole < 0 ? -1 : 1);
  }

  SPANWISE_DETAIL_INLINE void report(index_t element, index_t culprit) const {
    site.sink.report({fault_kind::fixed_point_overflow, 0, element, 0}, site.argument, culprit);
  }
};

template <class Target>
struct bound_adder : bound_defaults {
  static constexpr int kernel_rank = requires(Target target) { target.bins; } ? 1 : 0;
  template <class Grid, class Work>
  using kernel = binning_kernel<Grid, Work>;

  Target target;

  auto* pointer() const { return target.sums.data(); }

  template <class Item>
  SPANWISE_DETAIL_INLINE adder<Target> get(auto* data, const Item& who) const {
    Target own = target;
    own.sums = rebased(target.sums, data, who);
    if constexpr (!Item::in_phase) own.site.item = who.number;
    return internals::make<adder<Target>>(own);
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

template <class View>
struct fixed_point_finish {
  using T = typename View::value_type;

  View target;
  fixed_point_target<View::rank, in_double<T>> from;
  int resolved_exponent;

  void operator()(const point<View::rank>& at) const {
    const index_t element = &from.sums[at] - from.sums.data();
    if (element == 0 && from.flags->some_is_rounded != 0 && from.flags->some_is_resolved == 0)
      from.site.sink.report({fault_kind::fixed_point_underflow, 0, resolved_exponent, 0},
                            from.site.argument, no_item);
    if constexpr (complex_like<T>) {
      target[at] = T(with_sum(target[at].real(), element, element),
                     with_sum(target[at].imag(), element, element + from.sums.size()));
    } else if (from.sums[at] != 0 || from.wraps[element] != 0) {
      target[at] = with_sum(target[at], element, element);
    }
  }

  template <class Real>
  Real with_sum(Real before, index_t element, index_t part) const {
    const std::int64_t sum = from.sums.data()[part];
    if (from.wraps[part] != 0) from.report(element, no_item);
    if (from.wraps[part] != 0 || sum == 0) return before;
    return before + static_cast<Real>(static_cast<double>(sum) / from.scale);
  }
};

template <class Part>
struct fixed_point_argument : summed_argument<Part> {
  using view_type = typename summed_argument<Part>::view_type;
  using target_type = fixed_point_target<Part::rank, in_double<typename Part::value_type>>;

  int fraction_bits;

  /// Unless the largest addend keeps this many bits, the launch is taken to be in the wrong units.
  /// Whoever asks for few fraction bits expects few.
  int resolved_bits() const { return static_cast<int>(smaller(larger(fraction_bits, 0) / 4, 10)); }

  bound_adder<target_type> bind(const binding& to) const {
    // One block, and so one clearing: the flags, the sums, and then their wraps.
    const index_t size = this->target.size() * (complex_like<typename Part::value_type> ? 2 : 1);
    void* const block = to.call.zeroed_temporary(
        checked_product(to.call.name(), size + 32, sizeof(std::int64_t) + sizeof(int)));
    std::int64_t* const first_sum = static_cast<std::int64_t*>(block) + 32;
    void* const wraps = first_sum + size;
    return {{},
            {to.watched(view<std::int64_t, Part::rank>(first_sum, this->target.extents())),
             to.site(), static_cast<int*>(wraps), static_cast<resolution_flags*>(block),
             __builtin_ldexp(1.0, fraction_bits), __builtin_ldexp(1.0, resolved_bits())}};
  }

  void complete(const binding& to, const bound_adder<target_type>& bound) const {
    start_step(to.call, grid<Part::rank, layout_right>{this->target.extents()},
               fixed_point_finish<view_type>{to.own_view<view_type>(), bound.target,
                                             resolved_bits() - fraction_bits});
  }
};

}  // namespace spanwise::detail
