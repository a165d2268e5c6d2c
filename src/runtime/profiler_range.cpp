#include "src/runtime/profiler_range.hpp"

#if SPANWISE_HAS_NVTX
#include <nvtx3/nvToolsExt.h>

#include "src/runtime/environment.hpp"
#endif

namespace spanwise::detail {

#if SPANWISE_HAS_NVTX

namespace {

// NVTX finds a profiler by this variable. Without one, making each name would be wasted.
bool is_profiled() {
  static const bool attached = !setting("NVTX_INJECTION64_PATH").empty();
  return attached;
}

}  // namespace

void begin_profiler_range(const label& name) {
  if (is_profiled()) nvtxRangePushA(name.text().c_str());
}

void end_profiler_range() noexcept {
  if (is_profiled()) nvtxRangePop();
}

#else

void begin_profiler_range(const label&) {}
void end_profiler_range() noexcept {}

#endif

}  // namespace spanwise::detail
