// The portable GEMM: a team kernel that runs on every back end.
#pragma once

#include <spanwise/detail/contract/gemm_problem.hpp>
#include <spanwise/queue.hpp>

namespace spanwise::detail {

/// Enqueues the exact tier, whatever tier the problem names.
void portable_gemm(const queue& where, const gemm_problem& problem);

}  // namespace spanwise::detail
