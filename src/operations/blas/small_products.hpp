// Sends batches and lists of small matrices to the kernels for those.
#pragma once

#include "offload/blas/small_products.hpp"
#include "src/operations/blas/implementation.hpp"

namespace spanwise::detail {

/// A longer k would keep a warp waiting for its loads, with few others to take its place.
inline constexpr index_t most_small_depth = 128;

/// Whether it is a batch in the exact tier whose matrices have at most `side` rows and columns.
bool is_small_batch(const gemm_problem& problem, index_t side);
void run_small_batch(queue_call& call, const gemm_problem& problem);

/// Runs `count` products from a table on the device, which have at most `side` rows and columns.
/// `shared` gives their types, their factors and the starts of their memory.
void run_small_table(queue_call& call, const gemm_problem& shared,
                     const portable_kernels::small_product* table, index_t count, int side);

/// A native GPU kernel's smallest tile is mostly empty up to this side.
inline constexpr index_t most_small_side_if_native = 22;
inline constexpr gemm_choice small_batch_if_native{"gemm_small_batch", gemm_tier::exact, true};

}  // namespace spanwise::detail
