#include "bench/problems/kernel.hpp"

#include <cmath>

namespace bench {

const std::vector<kernel>& all_kernels() {
  static const std::vector<kernel> all = [] {
    std::vector<kernel> kernels;
    for (const auto group : {basic_kernels, lcals_kernels, polybench_kernels, stream_kernels,
                             apps_kernels, algorithm_kernels, runtime_kernels, gemm_kernels,
                             ternary_kernels, particles_kernels, math_kernels}) {
      for (kernel& member : group()) kernels.push_back(std::move(member));
    }
    return kernels;
  }();
  return all;
}

std::function<std::vector<problem>(const sizing&)> by_size(problem (*define)(index size)) {
  return [define](const sizing& asked) { return std::vector{define(asked.size)}; };
}

index square_side(index size) {
  return static_cast<index>(std::sqrt(real(size)) + std::sqrt(2.0)) - 1;
}

index cube_side(index size) {
  return static_cast<index>(std::cbrt(real(size)) + std::cbrt(3.0)) - 1;
}

}  // namespace bench
