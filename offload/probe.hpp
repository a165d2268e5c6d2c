#pragma once

#include <spanwise/queue.hpp>

namespace spanwise::detail {

/// Runs one kernel, and throws unless it ran on the accelerator.
void confirm_kernels_leave_host(const queue& accelerator);

}  // namespace spanwise::detail
