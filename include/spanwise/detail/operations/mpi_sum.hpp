// Merges reproducible accumulators through an MPI reduction.
#pragma once

#include <climits>
#include <cstring>
#include <span>

#include <spanwise/detail/operations/mpi.hpp>
#include <spanwise/reproducible_sum.hpp>

namespace spanwise::detail {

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

inline void merge_across_ranks(MPI_Comm communicator, std::span<reproducible_accumulator> sums) {
  require_communicator("mpi::all_reduce", communicator);
  if (sums.size() > INT_MAX)
    refuse(errc::overflow, "mpi::all_reduce: MPI cannot count ", sums.size(), " sums");
  // These handles are local and cheap. Kept ones would tie this code to a library that may close.
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Op merge = MPI_OP_NULL;
  check_mpi(MPI_Type_contiguous(sizeof(reproducible_accumulator), MPI_BYTE, &type),
            "MPI_Type_contiguous");
  check_mpi(MPI_Type_commit(&type), "MPI_Type_commit");
  check_mpi(MPI_Op_create(merge_accumulators, /*commute=*/1, &merge), "MPI_Op_create");
  const int status = MPI_Allreduce(MPI_IN_PLACE, sums.data(), static_cast<int>(sums.size()), type,
                                   merge, communicator);
  check_mpi(MPI_Op_free(&merge), "MPI_Op_free");
  check_mpi(MPI_Type_free(&type), "MPI_Type_free");
  check_mpi(status, "MPI_Allreduce");
}

}  // namespace spanwise::detail
