// Global sums whose bits do not depend on how many ranks hold the terms, or on which holds what.
#pragma once

#include <climits>
#include <cstring>

#include <spanwise/detail/operations/mpi.hpp>
#include <spanwise/reduce.hpp>
#include <spanwise/reproducible_sum.hpp>

namespace spanwise {
namespace detail {

/// MPI's own buffers need not be aligned for an accumulator.
inline void merge_accumulators(void* from, void* into, int* count, MPI_Datatype* /*type*/) {
  for (std::size_t i = 0; i < static_cast<std::size_t>(*count); ++i) {
    reproducible_accumulator part, total;
    std::byte* const place = static_cast<std::byte*>(into) + i * sizeof total;
    std::memcpy(&part, static_cast<const std::byte*>(from) + i * sizeof part, sizeof part);
    std::memcpy(&total, place, sizeof total);
    total.merge(part);
    std::memcpy(place, &total, sizeof total);
  }
}

}  // namespace detail

namespace mpi {

/// Merges each accumulator with those at its place on the other ranks, in one `MPI_Allreduce`.
inline void all_reduce(MPI_Comm communicator, std::span<reproducible_accumulator> sums) {
  detail::require_communicator("mpi::all_reduce", communicator);
  if (sums.size() > INT_MAX)
    detail::refuse(errc::overflow, "mpi::all_reduce: MPI cannot count ", sums.size(), " sums");
  // These handles are local and cheap. Kept ones would tie this code to a library that may close.
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Op merge = MPI_OP_NULL;
  detail::check_mpi(MPI_Type_contiguous(sizeof(reproducible_accumulator), MPI_BYTE, &type),
                    "MPI_Type_contiguous");
  detail::check_mpi(MPI_Type_commit(&type), "MPI_Type_commit");
  detail::check_mpi(MPI_Op_create(detail::merge_accumulators, /*commute=*/1, &merge),
                    "MPI_Op_create");
  const int status = MPI_Allreduce(MPI_IN_PLACE, sums.data(), static_cast<int>(sums.size()), type,
                                   merge, communicator);
  detail::check_mpi(MPI_Op_free(&merge), "MPI_Op_free");
  detail::check_mpi(MPI_Type_free(&type), "MPI_Type_free");
  detail::check_mpi(status, "MPI_Allreduce");
}

/// The sum of all ranks' terms, which every rank gets.
inline double all_reduce(MPI_Comm communicator, reproducible_accumulator own) {
  all_reduce(communicator, std::span(&own, 1));
  return own.value();
}

/// The sum of the elements of all ranks' `values`. Collective.
template <class Values>
double sum(const queue& where, MPI_Comm communicator, const Values& values) {
  reproducible_accumulator own;
  launch(where, "mpi::sum", args(read(elements(values)), reduce(reproducible_sum, own)),
         [](auto, const auto& value, auto total) { total += static_cast<double>(value); });
  return all_reduce(communicator, own);
}

/// The same for the products of corresponding elements, each rounded to a double.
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

}  // namespace mpi
}  // namespace spanwise
