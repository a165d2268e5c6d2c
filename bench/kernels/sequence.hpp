#pragma once

#include <spanwise/fuse.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench {

/// A rep that launches the kernels one by one, or as one launch.
template <bool Fused, class... Kernel>
rep in_sequence(const sw::queue& q, const Kernel&... kernels) {
  if constexpr (Fused) {
    return [q, all = sw::fuse(kernels...)] { sw::launch(q, all); };
  } else {
    return [=] { (sw::launch(q, kernels), ...); };
  }
}

}  // namespace bench
