// The argument that `add_into` makes for sums in fixed point.
#pragma once

#include <spanwise/detail/collectives/adder_arguments.hpp>
#include <spanwise/detail/collectives/fixed_point_target.hpp>

namespace spanwise::detail {

/// Adds the sums to the target, and leaves zeros in their place.
template <class View>
struct fixed_point_finish {
  using T = typename View::value_type;

  View target;
  fixed_point_target<View::rank, in_double<T>> from;
  int resolved_exponent;

  void operator()(const point<View::rank>& at) const {
    const index_t element = &from.sums[at] - from.sums.data();
    if (element == 0)
      if (const resolution_flags seen = std::exchange(*from.flags, {});
          seen.some_is_rounded != 0 && seen.some_is_resolved == 0)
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
    const std::int64_t sum = std::exchange(from.sums.data()[part], 0);
    if (from.wraps[part] != 0) {
      from.wraps[part] = 0;
      from.report(element, no_item);
      return before;
    }
    return sum == 0 ? before : before + static_cast<Real>(static_cast<double>(sum) / from.scale);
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

  void describe(footprint* own) const {
    summed_argument<Part>::describe(own);
    own->is_touched_once = true;
  }

  bound_adder<target_type> bind(const binding& to) const {
    // One block, and so one clearing: the flags, the sums, and then their wraps.
    const index_t size = this->target.size() * (complex_like<typename Part::value_type> ? 2 : 1);
    void* const block = to.call.borrow_zeros(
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
