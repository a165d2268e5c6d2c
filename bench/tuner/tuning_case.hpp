// One line of the tuner's input, such as "bf16-tensor 2048x768x3072 nt 1".
#pragma once

#include <istream>
#include <string>

#include "native/blas/cuda/planner.hpp"

namespace spanwise::tuner {

using namespace detail;
using namespace detail::cuda;

struct tuning_case {
  std::string text;
  gemm_problem problem;  ///< Dense, with C row-major, and no data yet.
};

/// Reads the type, m x k x n, the form and the number of batches. The form is nn, nt, tn or tt for
/// the transposes of A and B, or dw for tn added to an f32 C. False at the end; throws on nonsense.
bool read_case(std::istream& in, tuning_case& result);

/// Three letters or dashes, for transposes, packs and splits.
std::string route_name(gemm_route route);

/// The library's kernels, then those of candidates.cu.
std::vector<gemm_kernel> kernels_on_trial();
std::vector<gemm_kernel> candidate_kernels();

void measure(std::istream& cases, double slack);
void fit(std::istream& measurements);

}  // namespace spanwise::tuner
