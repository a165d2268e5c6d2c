// The time loop of the stencils' baselines.
#pragma once

#include "bench/kernels/sections.hpp"

namespace bench {

/// `Sweep(n, from, to)` is one pass of the stencil, and a step goes from "u" to "v" and back.
template <auto Sweep, int Steps>
rep sweep_to_and_fro(pointer_workspace& data) {
  return [n = data.extent(), u = data.pointer("u"), v = data.pointer("v")] {
    for (int step = 0; step < Steps; ++step) {
      Sweep(n, u, v);
      Sweep(n, v, u);
    }
  };
}

}  // namespace bench
