// For the kernels that have a `fused` tuning.
#pragma once

#include "bench/kernels/sections.hpp"

namespace bench {

#if BENCH_SPANWISE

/// A rep that launches the kernels one by one, or as one launch.
template <bool Fused, class... Kernel>
rep in_sequence(const sw::queue& q, const Kernel&... kernels) {
  if constexpr (Fused) {
    return [q, all = sw::fuse(kernels...)] { sw::launch(q, all); };
  } else {
    return [=] { (sw::launch(q, kernels), ...); };
  }
}

#endif

}  // namespace bench
