// These functions choose a rank's device, and say whether MPI can reach its memory.
#pragma once

#include <spanwise/detail/operations/mpi_devices.hpp>
#include <spanwise/queue.hpp>

namespace spanwise::mpi {

/// Returns this rank's number among the ranks of `communicator` that share its node. The call is
/// collective.
inline int node_rank(MPI_Comm communicator) { return detail::rank_on_node(communicator); }

/// Returns a queue on this rank's device. The ranks of a node take the usable devices that they see
/// in turn, so it also suits a launcher that shows each rank only one. The call is collective, and
/// `kind` is as for a queue's constructor.
inline queue queue_for_rank(MPI_Comm communicator, backend kind = backend::automatic) {
  return detail::queue_in_turn(communicator, kind);
}

/// Returns whether this MPI says that it takes pointers to the memory of the queue's GPU.
inline bool is_gpu_aware(const queue& where) { return detail::mpi_reaches_gpu(where); }

}  // namespace spanwise::mpi
