#pragma once

#include <spanwise/queue.hpp>

namespace spanwise::detail {

/// Runs one kernel, and throws unless it ran on the accelerator.
void confirm_kernels_leave_host(const queue& accelerator);

/// For AMD, where HIP is given code that was compiled for OpenMP. Throws unless a kernel of several
/// teams gives the right results, both when it is launched and when it is replayed.
void confirm_launches_on_stream(const queue& accelerator);

}  // namespace spanwise::detail
