// The hand-tuned CPU GEMM, as the rest of the library sees it.
//
// C is cut into blocks, and one thread computes a block from start to finish, so threads never wait
// for each other. Vector lanes hold different elements of C, never parts of one sum: each element
// sees exactly the operations of docs/reference/numerics.md, whatever the plan. The threads are the
// caller's.
//
// A complex product is a real one with twice the rows and twice the columns: a row of A for each
// part, and a column of B for each part. Plans count those real rows and columns.
#pragma once

#include <cstddef>
#include <cstdint>

#include <spanwise/detail/contract/blas_product.hpp>
#include <spanwise/detail/contract/instruction_set.hpp>

namespace spanwise::detail::cpu {

struct cpu_traits {
  instruction_set instructions;
  int threads;
  std::int64_t l2_cache_bytes;  ///< Of one core.
};

/// One thread's workspace. Offsets and the size count values of the arithmetic type.
struct workspace_layout {
  std::int64_t packed_a, packed_b, totals, segment_sums, size;
};

struct gemm_plan {
  const char* kernel_name;
  instruction_set instructions;
  int threads;
  int useful_threads;  ///< As many as the work would repay, if there were that many.
  bool transposes;     ///< Computes C' = B' A'. The fields below then describe that product.
  bool packs_a, packs_b;
  std::int64_t blocks, block_rows, block_columns;
  std::int64_t depth;          ///< Values of k in one pass over a block.
  std::int64_t cached_panels;  ///< Of B, which a strip of A finishes with before it takes more.
  workspace_layout layout;
  std::size_t workspace_bytes;  ///< For each thread. A multiple of the alignment.
};

inline constexpr std::size_t workspace_alignment = 64;

std::int64_t l2_cache_bytes();

/// Chooses the blocking. Never fails.
gemm_plan plan_gemm(const blas_product& problem, const cpu_traits& cpu);

/// Computes the blocks from `first` up to `end` on this thread. `workspace` is uninitialised.
/// Raises only the floating-point flags that the contract's operations do.
void compute_blocks(const gemm_plan& plan, const blas_product& problem, std::int64_t first,
                    std::int64_t end, void* workspace);

}  // namespace spanwise::detail::cpu
