// Takes the place of the library's header of this name, with what the HIP GEMM uses of it.
#pragma once

#include "tests/gpu_model/scheduler.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): HIP chose these names.
#define __host__
#define __device__
#define __forceinline__ inline
// NOLINTEND(bugprone-reserved-identifier)

namespace spanwise::detail::native_gpu {

inline void block_barrier() { gpu_model::barrier(); }

}  // namespace spanwise::detail::native_gpu
