// NVTX ranges, under which NVIDIA's profilers show an operation's copies and kernels.
#pragma once

#include <spanwise/detail/operation.hpp>

namespace spanwise::detail {

/// These nest, and do nothing unless a profiler is attached and the build found NVTX's header.
void begin_profiler_range(const label& name);
void end_profiler_range() noexcept;

}  // namespace spanwise::detail
