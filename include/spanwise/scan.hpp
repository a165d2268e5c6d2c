// Scans and stable compaction. docs/numerics.md gives the order of combination.
#pragma once

#include <spanwise/detail/collectives/single_value.hpp>
#include <spanwise/detail/collectives/start_scan.hpp>
#include <spanwise/operators.hpp>

namespace spanwise {
/// `out[i]` combines `in[0]` to `in[i]`. The operator need not commute.
///
/// Both have one axis. The input may be the output, and is converted to the output's type.
template <class In, class Out, class Operator = detail::sum_operator>
void inclusive_scan(const queue& where, const In& in, Out&& out, const Operator& op = {}) {
  detail::scan<true>(where, "inclusive_scan", as_part(in), as_part(out), op, {});
}

/// `out[i]` combines `in[0]` to `in[i - 1]`, and `out[0]` is the identity.
template <class In, class Out, class Operator = detail::sum_operator>
void exclusive_scan(const queue& where, const In& in, Out&& out, const Operator& op = {}) {
  detail::scan<false>(where, "exclusive_scan", as_part(in), as_part(out), op, {});
}

/// The same, and `total` combines all of the input. It is a host variable, for which the call
/// waits, or an array or part of one element.
template <class In, class Out, class Operator, class Total>
void exclusive_scan(const queue& where, const In& in, Out&& out, const Operator& op,
                    Total&& total) {
  detail::scan<false>(where, "exclusive_scan", as_part(in), as_part(out), op,
                      detail::single_value("exclusive_scan", std::forward<Total>(total)));
}

/// Copies the elements for which `keeps(element)` holds to the front of `out`, in order, and sets
/// the `index_t` `count`. `out` must be as long as `in`; the rest of it keeps its values.
/// `count` is a host variable, for which the call waits, or an array or part of one element.
template <class In, class Out, class Count, class Predicate>
void copy_if(const queue& where, const In& in, Out&& out, Count&& count, const Predicate& keeps) {
  detail::compact<false>(where, "copy_if", as_part(in), as_part(out),
                         detail::single_value("copy_if", std::forward<Count>(count)), keeps);
}

/// The same with those elements' indices in place of their values.
template <class In, class Out, class Count, class Predicate>
void indices_if(const queue& where, const In& in, Out&& out, Count&& count,
                const Predicate& keeps) {
  detail::compact<true>(where, "indices_if", as_part(in), as_part(out),
                        detail::single_value("indices_if", std::forward<Count>(count)), keeps);
}

}  // namespace spanwise
