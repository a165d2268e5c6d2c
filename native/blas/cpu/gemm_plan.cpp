// Chooses the CPU GEMM's orientation, blocks and threads. No choice here changes a bit of the
// result.
#include <unistd.h>

#include <algorithm>
#include <climits>

#include <spanwise/detail/operations/element_table.hpp>

#include "native/blas/cpu/gemm.hpp"
#include "native/blas/cpu/gemm_kernels.hpp"

namespace spanwise::detail::cpu {
namespace {

// The depths and streaming limits were compared on AMD EPYCs (Zen 4 and 5). The other values are
// estimates, and all are unmeasured on Intel and Arm.

/// A row of A in one pass over packed panels.
constexpr std::int64_t packed_depth_bytes = 2048;
/// Values of k in a pass when C is one vector wide, so that A is streamed from memory in long runs.
constexpr std::int64_t narrow_depth = 2048;
/// The same when B is streamed from memory: as many rows as the prefetchers follow at once.
/// Twice that is faster once there are several tiles of sums to load and store in each pass.
constexpr std::int64_t streaming_depth = 8;
/// Up to this many rows, B is used too few times to repay packing.
constexpr std::int64_t max_streaming_rows = 18;
/// The sums of a streaming block, which are read and written in every pass.
constexpr std::int64_t streaming_sums_bytes = 128 << 10;
/// Rows that share one packing of B.
constexpr std::int64_t max_block_rows = 1056;
/// The least of B that shares one packing of A. On a Zen 3, with 512 KiB of L2 cache, products
/// of 1024^3 are a tenth faster with this than with half of that cache.
constexpr std::int64_t min_packed_b_bytes = 1 << 20;
/// A B that spans no more than this is read where it lies.
constexpr std::int64_t max_direct_b_bytes = 48 << 10;
/// Waking a thread costs about as much as this many vector fmas.
constexpr std::int64_t min_fmas_per_thread = 1 << 15;

/// A triangle's blocks differ in their work, so each thread gets this many.
constexpr int blocks_per_thread_in_triangle = 8;

struct tile_shape {
  std::int64_t real_bytes, lanes, columns;
};

/// Vectors run along the rows of C, which should be contiguous. A skinny product's time goes into
/// reading its large input, so there it matters more that this input needs no transposing.
bool should_transpose(const gemm_problem& problem, std::int64_t lanes) {
  if (problem.n <= lanes && problem.m > 4 * lanes) return problem.a.column_stride != 1;
  if (problem.m <= lanes && problem.n > 4 * lanes) return problem.b.column_stride != 1;
  return problem.c.row_stride < problem.c.column_stride;
}

/// The largest multiple of `step` that cuts `extent` evenly into the fewest pieces of about
/// `limit`.
std::int64_t even_piece(std::int64_t extent, std::int64_t limit, std::int64_t step) {
  if (extent <= step) return step;
  return round_up(extent <= limit ? extent : divide_up(extent, divide_up(extent, limit)), step);
}

/// A complex product in real rows and columns. Its strides still count complex numbers.
blas_product in_parts(blas_product problem) {
  if (complex_elements::contains(problem.input)) problem.m *= 2, problem.n *= 2;
  return problem;
}

void choose_blocks(gemm_plan& plan, const blas_product& problem, const tile_shape& tile,
                   std::int64_t l2_cache_bytes) {
  const std::int64_t element_bytes = size_of(problem.input);
  const std::int64_t parts = element_bytes > tile.real_bytes ? 2 : 1;
  const bool b_needs_changes = element_bytes < tile.real_bytes || problem.b_form.is_conjugated ||
                               problem.b_form.stored != matrix_part::whole;
  const bool b_has_rows = problem.b.column_stride == 1;
  const std::int64_t b_span = (problem.k - 1) * problem.b.row_stride +
                              ((problem.n >> (parts - 1)) - 1) * problem.b.column_stride;
  const bool b_is_small = b_span * parts * tile.real_bytes < max_direct_b_bytes;
  const bool streams_b = problem.m <= max_streaming_rows && !b_is_small;
  plan.packs_a = element_bytes != tile.real_bytes || problem.a.column_stride != 1 ||
                 problem.a_form.stored != matrix_part::whole;
  plan.packs_b = b_needs_changes || !b_has_rows || !(b_is_small || streams_b);

  const std::int64_t packed_depth = whole(packed_depth_bytes, tile.real_bytes);
  std::int64_t depth = packed_depth;
  std::int64_t columns = std::max(l2_cache_bytes / 2, min_packed_b_bytes) / packed_depth_bytes;
  if (problem.n <= tile.lanes) {
    depth = narrow_depth;
  } else if (streams_b && b_has_rows && problem.n > 4 * tile.columns) {
    depth = problem.m <= tile_rows ? streaming_depth : 2 * streaming_depth;
    columns =
        streaming_sums_bytes / (std::max(problem.m, plan.packs_b ? depth : 1) * tile.real_bytes);
  } else if (streams_b && !b_has_rows) {
    columns = tile.lanes;  // One vector's worth of contiguous columns, followed to their ends.
  }
  plan.depth = even_piece(std::clamp<std::int64_t>(problem.k, 1, gemm_segment_length), depth,
                          std::min(depth, tile.lanes));
  plan.cached_panels =
      depth != packed_depth
          ? INT_MAX
          : std::max<std::int64_t>(whole(l2_cache_bytes / 4 / packed_depth_bytes, tile.columns), 1);
  plan.block_rows = even_piece(problem.m, max_block_rows, tile_rows);
  plan.block_columns = even_piece(problem.n, std::max(columns, tile.lanes),
                                  columns > tile.lanes ? tile.columns : tile.lanes);
}

/// In integers, since a rounded estimate would raise FE_INEXACT for an exact product.
int useful_threads(const gemm_problem& problem, const tile_shape& tile) {
  __extension__ using wide = __int128;
  // Reading a vector of B from memory takes at least as long as a tile's fmas on it.
  const wide fmas = wide{problem.batches} * std::max<std::int64_t>(problem.m, tile_rows) *
                    (whole(problem.n - 1, tile.lanes) + 1) * (problem.k + 4);
  return static_cast<int>(std::clamp<wide>(fmas / min_fmas_per_thread, 1, INT_MAX));
}

/// Shrinks the blocks until every thread has nearly the same number of them.
void share_among_threads(gemm_plan& plan, const blas_product& problem, const tile_shape& tile) {
  plan.blocks = 1;
  if (plan.threads == 1 && problem.batches == 1 && problem.m <= plan.block_rows &&
      problem.n <= plan.block_columns)
    return;
  const bool is_uneven = problem.written != matrix_part::whole && plan.threads > 1;
  const std::int64_t least_blocks = is_uneven ? blocks_per_thread_in_triangle * plan.threads : 1;
  for (;;) {
    const std::int64_t down = divide_up(problem.m, plan.block_rows);
    const std::int64_t across = divide_up(problem.n, plan.block_columns);
    plan.blocks = problem.batches * down * across;
    const std::int64_t idle = round_up(plan.blocks, plan.threads) - plan.blocks;
    const bool is_even = is_uneven ? plan.blocks >= least_blocks : 8 * idle <= plan.blocks;
    const bool can_cut_rows = plan.block_rows > tile_rows;
    const bool can_cut_columns = plan.block_columns > tile.columns;
    if (is_even || !(can_cut_rows || can_cut_columns)) {
      plan.threads = static_cast<int>(std::min<std::int64_t>(plan.threads, plan.blocks));
      return;
    }
    if (can_cut_columns && (plan.block_columns >= plan.block_rows || !can_cut_rows)) {
      plan.block_columns = std::min(round_up(divide_up(problem.n, across + 1), tile.columns),
                                    plan.block_columns - tile.columns);
    } else {
      plan.block_rows = std::min(round_up(divide_up(problem.m, down + 1), tile_rows),
                                 plan.block_rows - tile_rows);
    }
  }
}

workspace_layout lay_out_workspace(const gemm_plan& plan, std::int64_t k, const tile_shape& tile) {
  workspace_layout layout{};
  const auto take = [&](std::int64_t count) {
    const std::int64_t offset = layout.size;
    layout.size += round_up(count, workspace_alignment / sizeof(float));
    return offset;
  };
  const std::int64_t padded_columns = (plan.block_columns + tile.columns - 1) & -tile.columns;
  const std::int64_t sums = plan.block_rows * padded_columns;
  const std::int64_t packed_rows = plan.packs_a ? std::min(strip_rows, plan.block_rows) : 0;
  layout.packed_a = take(packed_rows * packed_a_row_stride(plan.depth, tile.real_bytes));
  // Even when B is read in place, a last panel that ends inside a vector is packed.
  layout.packed_b = take(plan.depth * (plan.packs_b ? padded_columns : tile.columns));
  layout.totals = take(k > plan.depth ? sums : 0);
  layout.segment_sums = take(k > gemm_segment_length ? sums : 0);
  return layout;
}

}  // namespace

std::int64_t l2_cache_bytes() {
  constexpr long assumed = 512L << 10;
#ifdef _SC_LEVEL2_CACHE_SIZE
  if (const long reported = sysconf(_SC_LEVEL2_CACHE_SIZE); reported > 0) return reported;
#endif
  return assumed;
}

gemm_plan plan_gemm(const blas_product& problem, const cpu_traits& cpu) {
  const gemm_kernel_set& kernels = kernels_for(cpu.instructions);
  const std::int64_t real_bytes = size_of(arithmetic_type_of(problem.input));
  const std::int64_t lanes = whole(kernels.vector_bytes, real_bytes);
  const tile_shape tile{real_bytes, lanes, lanes * kernels.tile_vectors};

  gemm_plan plan{};
  plan.instructions = cpu.instructions;
  blas_product oriented = in_parts(problem);
  plan.transposes = should_transpose(oriented, lanes);
  if (plan.transposes) oriented = transposed(oriented);
  choose_blocks(plan, oriented, tile, cpu.l2_cache_bytes);
  plan.useful_threads = useful_threads(oriented, tile);
  plan.threads = std::min(plan.useful_threads, cpu.threads);
  share_among_threads(plan, oriented, tile);
  plan.kernel_name = plan.packs_b ? kernels.packed_name : kernels.direct_name;
  plan.layout = lay_out_workspace(plan, problem.k, tile);
  plan.workspace_bytes = static_cast<std::size_t>(plan.layout.size * real_bytes);
  return plan;
}

}  // namespace spanwise::detail::cpu
