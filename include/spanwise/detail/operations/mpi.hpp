// The user's MPI, and its errors as ours.
#pragma once

#include <mpi.h>

#include <spanwise/error.hpp>

namespace spanwise::detail {

/// MPI returns a failure only if the communicator's handler lets it; by default it aborts.
inline void check_mpi(int status, const char* call) {
  if (status == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING] = {};
  int length = 0;
  MPI_Error_string(status, text, &length);
  refuse(errc::device_failure, call, " failed: ", std::string_view(text, length));
}

/// Throws unless MPI is running and `communicator` is one.
inline void require_communicator(const char* function, MPI_Comm communicator) {
  int started = 0, ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (started == 0 || ended != 0)
    refuse(errc::invalid_argument, function, ": call it between MPI_Init and MPI_Finalize");
  if (communicator == MPI_COMM_NULL)
    refuse(errc::invalid_argument, function, ": the communicator is MPI_COMM_NULL");
}

}  // namespace spanwise::detail
