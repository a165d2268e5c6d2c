// These are the scans and the stable compactions. docs/reference/numerics.md gives the order in
// which a scan combines its values.
#pragma once

#include <spanwise/detail/collectives/group_scan_argument.hpp>
#include <spanwise/detail/collectives/single_value.hpp>
#include <spanwise/detail/collectives/start_scan.hpp>
#include <spanwise/operators.hpp>

namespace spanwise {
/// Sets `out[i]` to the combination of `in[0]` to `in[i]`. The operator need not commute.
///
/// Both have one axis. The input may be the output, and is converted to the output's type.
template <class In, class Out, class Operator = detail::sum_operator>
void inclusive_scan(const queue& where, const In& in, Out&& out, const Operator& op = {}) {
  detail::scan<true>(where, "inclusive_scan", as_part(in), as_part(out), op, {});
}

/// Sets `out[i]` to the combination of `in[0]` to `in[i - 1]`, and `out[0]` to the identity. The
/// arguments are as for `inclusive_scan`.
template <class In, class Out, class Operator = detail::sum_operator>
void exclusive_scan(const queue& where, const In& in, Out&& out, const Operator& op = {}) {
  detail::scan<false>(where, "exclusive_scan", as_part(in), as_part(out), op, {});
}

/// Scans as above, and sets `total` to the combination of all the input. `total` is a host
/// variable, for which the call waits, or an array or part of one element.
template <class In, class Out, class Operator, class Total>
void exclusive_scan(const queue& where, const In& in, Out&& out, const Operator& op,
                    Total&& total) {
  detail::scan<false>(where, "exclusive_scan", as_part(in), as_part(out), op,
                      detail::single_value("exclusive_scan", std::forward<Total>(total)));
}

/// Declares a launch's output, which is scanned within each chunk of `groups`. That is `slices` or
/// `segments` of the output. The body runs for each of its elements, and gets an `accumulator`. The
/// element becomes the combination of what its own item and the chunk's earlier items added.
///
/// Throws unless segments cover their memory.
template <class Operator, class Source, class Splitter>
auto inclusive_scan(const Operator& op, const detail::split<Source, Splitter>& groups) {
  return detail::scan_groups<true>("inclusive_scan", op, groups);
}

/// Declares an output as above, but leaves out of each element what its own item added.
template <class Operator, class Source, class Splitter>
auto exclusive_scan(const Operator& op, const detail::split<Source, Splitter>& groups) {
  return detail::scan_groups<false>("exclusive_scan", op, groups);
}

/// Copies the elements for which `keeps(element)` holds to the front of `out`, in order, and sets
/// `count` to their number. `out` must be as long as `in`, and the rest of it keeps its values.
/// `count` is an `index_t` on the host, for which the call waits, or an array or part of one
/// `index_t`.
template <class In, class Out, class Count, class Predicate>
void copy_if(const queue& where, const In& in, Out&& out, Count&& count, const Predicate& keeps) {
  detail::compact<false>(where, "copy_if", as_part(in), as_part(out),
                         detail::single_value("copy_if", std::forward<Count>(count)), keeps);
}

/// Does what `copy_if` does, but writes the elements' indices in place of their values.
template <class In, class Out, class Count, class Predicate>
void indices_if(const queue& where, const In& in, Out&& out, Count&& count,
                const Predicate& keeps) {
  detail::compact<true>(where, "indices_if", as_part(in), as_part(out),
                        detail::single_value("indices_if", std::forward<Count>(count)), keeps);
}

}  // namespace spanwise
