// Tells the compiler which memory a pointer is to.
#pragma once

#include <spanwise/offload/gpu.hpp>

namespace spanwise::detail {

/// For pointers to a launch's memory, as opposed to scratch.
struct on_this_device {
  SPANWISE_DETAIL_INLINE auto* operator()(auto* pointer) const {
#if SPANWISE_DETAIL_GPU_PASS
    return gpu::in_global_memory(pointer);
#else
    return pointer;
#endif
  }
};

}  // namespace spanwise::detail
