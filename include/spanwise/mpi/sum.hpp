// The bits of these global sums do not depend on how the terms are shared among the ranks.
#pragma once

#include <spanwise/detail/operations/mpi_sum.hpp>
#include <spanwise/reduce.hpp>
#include <spanwise/reproducible_sum.hpp>

namespace spanwise::mpi {

/// Merges each accumulator with those at the same index on the other ranks, in one `MPI_Allreduce`.
/// The call is collective.
inline void all_reduce(MPI_Comm communicator, std::span<reproducible_accumulator> sums) {
  detail::merge_across_ranks(communicator, sums);
}

/// Returns, on every rank, the sum of the terms in all ranks' accumulators. The call is collective.
inline double all_reduce(MPI_Comm communicator, reproducible_accumulator own) {
  all_reduce(communicator, std::span(&own, 1));
  return own.value();
}

/// Returns the sum of the elements of all ranks' `values`. Its bits do not depend on how many ranks
/// there are, or on which holds what. The call is collective.
template <class Values>
double sum(const queue& where, MPI_Comm communicator, const Values& values) {
  reproducible_accumulator own;
  launch(where, "mpi::sum", args(read(elements(values)), reduce(reproducible_sum, own)),
         [](auto, const auto& value, auto total) { total += static_cast<double>(value); });
  return all_reduce(communicator, own);
}

/// Returns the sum over all ranks of the products of corresponding elements, each rounded to a
/// double. It is as reproducible as `sum`, and the call is collective.
template <class Left, class Right>
double dot(const queue& where, MPI_Comm communicator, const Left& left, const Right& right) {
  reproducible_accumulator own;
  launch(where, "mpi::dot",
         args(read(elements(left)), read(elements(right)), reduce(reproducible_sum, own)),
         [](auto, const auto& x, const auto& y, auto total) {
           total += static_cast<double>(x) * static_cast<double>(y);
         });
  return all_reduce(communicator, own);
}

}  // namespace spanwise::mpi
