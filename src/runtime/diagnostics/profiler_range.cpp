#include "src/runtime/diagnostics/profiler_range.hpp"

#if SPANWISE_HAS_NVTX
#include <nvtx3/nvToolsExt.h>

#include "src/runtime/diagnostics/environment.hpp"
#endif

namespace spanwise::detail {

#if SPANWISE_HAS_NVTX

bool begin_profiler_range(const label& name) {
  // NVTX finds a profiler by this variable. Without one, making each name would be wasted.
  static const bool attached = !setting("NVTX_INJECTION64_PATH").empty();
  if (attached) nvtxRangePushA(name.text().c_str());
  return attached;
}

void end_profiler_range() noexcept { nvtxRangePop(); }

#else

bool begin_profiler_range(const label&) { return false; }
void end_profiler_range() noexcept {}

#endif

}  // namespace spanwise::detail
