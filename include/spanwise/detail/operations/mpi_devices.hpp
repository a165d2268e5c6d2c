// Asks MPI where a rank is, and whether it can reach a GPU's memory.
#pragma once

#include <cstdlib>

#include <spanwise/detail/operations/mpi.hpp>
#include <spanwise/queue.hpp>

#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace spanwise::detail {

inline int rank_on_node(MPI_Comm communicator) {
  require_communicator("mpi::node_rank", communicator);
  MPI_Comm node = MPI_COMM_NULL;
  check_mpi(MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node),
            "MPI_Comm_split_type");
  int rank = 0;
  const int status = MPI_Comm_rank(node, &rank);
  check_mpi(MPI_Comm_free(&node), "MPI_Comm_free");
  check_mpi(status, "MPI_Comm_rank");
  return rank;
}

inline queue queue_in_turn(MPI_Comm communicator, backend kind) {
  const auto turn = static_cast<std::size_t>(rank_on_node(communicator));
  std::vector<int> usable;
  if (kind != backend::cpu)
    for (const device_info& device : devices())
      if (device.kind != backend::cpu && device.unusable_because.empty())
        usable.push_back(device.number);
  return queue(kind, usable.empty() ? 0 : usable[turn % usable.size()]);
}

inline bool mpi_reaches_gpu(const queue& where) {
  const backend kind = where.device().kind;
  if (kind != backend::cuda && kind != backend::hip) return false;
#if defined(CRAY_MPICH_VERSION)
  const char* const enabled = std::getenv("MPICH_GPU_SUPPORT_ENABLED");
  return enabled != nullptr && std::string_view(enabled) == "1";
#elif defined(MPIX_GPU_SUPPORT_CUDA) && defined(MPIX_GPU_SUPPORT_HIP)
  int supported = 0;
  MPIX_GPU_query_support(kind == backend::cuda ? MPIX_GPU_SUPPORT_CUDA : MPIX_GPU_SUPPORT_HIP,
                         &supported);
  return supported != 0;
#else
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
  if (kind == backend::cuda) return MPIX_Query_cuda_support() != 0;
#endif
#if defined(MPIX_ROCM_AWARE_SUPPORT) && MPIX_ROCM_AWARE_SUPPORT
  if (kind == backend::hip) return MPIX_Query_rocm_support() != 0;
#endif
  return false;
#endif
}

}  // namespace spanwise::detail
