// The benchmark's kernels. Those of the groups Basic to Algorithm have the data, counts and
// checksums of the RAJA Performance Suite (RAJAPerf) v2024.07.0.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "bench/suite/problem.hpp"

namespace bench {

inline constexpr index usual_size = 1'000'000;

/// What the command line asks of a kernel.
struct sizing {
  index size;
  std::vector<gemm_shape> shapes{};
};

struct kernel {
  std::string name;  ///< The group, an underscore and the bare name.
  index default_reps;
  std::function<std::vector<problem>(const sizing&)> problems;
  index default_size = usual_size;
  bool runs_only_if_named = false;
};

/// In the order of running and reporting.
const std::vector<kernel>& all_kernels();

std::vector<kernel> basic_kernels();
std::vector<kernel> lcals_kernels();
std::vector<kernel> polybench_kernels();
std::vector<kernel> stream_kernels();
std::vector<kernel> apps_kernels();
std::vector<kernel> algorithm_kernels();
std::vector<kernel> runtime_kernels();
std::vector<kernel> gemm_kernels();
std::vector<kernel> ternary_kernels();
std::vector<kernel> particles_kernels();
std::vector<kernel> math_kernels();

problem stream_triad(index n);

/// For a kernel that has one problem of each size.
std::function<std::vector<problem>(const sizing&)> by_size(problem (*define)(index size));

/// The side of a square, and of a cube, of about `size` points.
index square_side(index size);
index cube_side(index size);

constexpr double real(index count) { return static_cast<double>(count); }

/// The factor that keeps a checksum of about one magnitude at every size.
constexpr double per_size(double factor, index size, index default_size = usual_size) {
  return factor * (real(default_size) / real(size));
}

}  // namespace bench
