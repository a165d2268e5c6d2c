// NVTX ranges, under which NVIDIA's profilers show an operation's copies and kernels.
#pragma once

#include <spanwise/detail/memory/queue_call.hpp>

namespace spanwise::detail {

/// Whether a range began, which needs a profiler and a build that found NVTX's header. They nest.
bool begin_profiler_range(const label& name);
void end_profiler_range() noexcept;

}  // namespace spanwise::detail
