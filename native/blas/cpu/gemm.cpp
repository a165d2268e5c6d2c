// The CPU GEMM's loops. For each pass of `depth` values of k, a block's part of B is packed into
// panels that stay in the L2 cache, and each tile's rows of A are multiplied by every panel.
// Threads share out blocks of C, never an element's chain, so the sums are the exact tier's.
#include "native/blas/cpu/gemm.hpp"

#include <algorithm>
#include <type_traits>

#include <spanwise/detail/contract/ieee_mode.hpp>
#include <spanwise/detail/operations/element_table.hpp>

#include "native/blas/cpu/gemm_kernels.hpp"

namespace spanwise::detail::cpu {
namespace {

/// The part of one matrix of a batch that starts at (row, column).
template <class Data>
matrix_window<Data> window_at(const strided_matrix<Data>& matrix, element_type type,
                              std::int64_t batch, std::int64_t row, std::int64_t column) {
  using byte = std::conditional_t<std::is_const_v<Data>, const std::byte, std::byte>;
  const std::int64_t offset =
      batch * matrix.batch_stride + row * matrix.row_stride + column * matrix.column_stride;
  return {static_cast<byte*>(matrix.data) + offset * size_of(type), matrix.row_stride,
          matrix.column_stride};
}

/// Computes blocks of C, one at a time, in one thread's workspace.
template <class Real>
class block_multiplier {
 public:
  block_multiplier(const gemm_plan& plan, const gemm_problem& problem,
                   const gemm_kernels<Real>& kernels, Real* workspace)
      : plan_(plan),
        problem_(problem),
        kernels_(kernels),
        workspace_(workspace),
        lanes_(kernels_for(plan.instructions).vector_bytes / real_bytes),
        tile_columns_(lanes_ * kernels_for(plan.instructions).tile_vectors) {}

  void compute(std::int64_t batch, std::int64_t first_row, std::int64_t first_column) {
    batch_ = batch;
    first_row_ = first_row;
    first_column_ = first_column;
    rows_ = std::min(plan_.block_rows, problem_.m - first_row);
    columns_ = std::min(plan_.block_columns, problem_.n - first_column);
    const std::int64_t panels = divide_up(columns_, tile_columns_);
    last_panel_ = panels - 1;
    last_panel_columns_ = columns_ - last_panel_ * tile_columns_;

    if (problem_.k == 0) return finish_without_product();
    for (std::int64_t segment = 0; segment < problem_.k; segment += gemm_segment_length) {
      const std::int64_t end = std::min(segment + gemm_segment_length, problem_.k);
      for (std::int64_t l = segment; l < end; l += plan_.depth) {
        const std::int64_t depth = std::min(plan_.depth, end - l);
        multiply_pass({.first = l,
                       .depth = depth,
                       .starts_segment = l == segment,
                       .ends_segment = l + depth == end,
                       .in_first_segment = segment == 0,
                       .is_last = l + depth == problem_.k});
      }
    }
  }

 private:
  static constexpr std::int64_t real_bytes = sizeof(Real);
  static constexpr std::int64_t max_tile_size =
      std::int64_t{tile_rows} * max_tile_vectors * max_vector_bytes / real_bytes;

  /// A run of values of k inside one segment.
  struct pass {
    std::int64_t first, depth;
    bool starts_segment, ends_segment, in_first_segment, is_last;
  };

  /// B as the tiles read it. The last panel may lie elsewhere than the rest.
  struct b_panels {
    packed_panels<const Real> whole, last;
  };

  void multiply_pass(const pass& now) {
    const b_panels b = prepare_b(now);
    for (std::int64_t strip = 0; strip < rows_; strip += strip_rows) {
      const std::int64_t rows = std::min(strip_rows, rows_ - strip);
      const matrix_window<const Real> a = prepare_a(now, strip, rows);
      for (std::int64_t i = 0; i < rows; i += tile_rows) {
        multiply_tile_row(now, strip + i, a.data + i * a.row_stride, a.row_stride, b);
      }
    }
  }

  matrix_window<const Real> prepare_a(const pass& now, std::int64_t row, std::int64_t rows) {
    const auto a = window_at(problem_.a, problem_.input, batch_, first_row_ + row, now.first);
    if (!plan_.packs_a) return {static_cast<const Real*>(a.data), a.row_stride, 1};
    // Panels side by side make plain rows.
    const packed_panels<Real> packed{workspace_ + plan_.layout.packed_a,
                                     packed_a_row_stride(plan_.depth, real_bytes), tile_columns_};
    kernels_.pack[static_cast<int>(problem_.input)](a, rows, now.depth, packed);
    return {packed.data, packed.row_stride, 1};
  }

  b_panels prepare_b(const pass& now) {
    const auto pack = [&](std::int64_t column) -> packed_panels<const Real> {
      const packed_panels<Real> packed{workspace_ + plan_.layout.packed_b, tile_columns_,
                                       now.depth * tile_columns_};
      kernels_.pack[static_cast<int>(problem_.input)](
          window_at(problem_.b, problem_.input, batch_, now.first, first_column_ + column),
          now.depth, columns_ - column, packed);
      return {packed.data, packed.row_stride, packed.panel_stride};
    };
    const auto b = window_at(problem_.b, problem_.input, batch_, now.first, first_column_);
    b_panels panels{};
    panels.whole = plan_.packs_b ? pack(0)
                                 : packed_panels<const Real>{static_cast<const Real*>(b.data),
                                                             b.row_stride, tile_columns_};
    panels.last = panels.whole;
    panels.last.data += last_panel_ * panels.whole.panel_stride;
    // Tiles load whole vectors, which must not reach past the end of B's rows.
    if (!plan_.packs_b && columns_ % lanes_ != 0) panels.last = pack(last_panel_ * tile_columns_);
    return panels;
  }

  void multiply_tile_row(const pass& now, std::int64_t row, const Real* a,
                         std::int64_t a_row_stride, const b_panels& b) {
    const std::int64_t rows = std::min<std::int64_t>(tile_rows, rows_ - row);
    const auto& multiply = kernels_.multiply[rows - 1];
    auto* const multiply_whole = multiply[kernels_for(plan_.instructions).tile_vectors - 1];
    auto* const multiply_last = multiply[divide_up(last_panel_columns_, lanes_) - 1];
    const std::int64_t tile_size = rows * tile_columns_;
    // The first segment's sums are the totals so far.
    Real* const totals = workspace_ + plan_.layout.totals;
    Real* const sums = now.in_first_segment ? totals : workspace_ + plan_.layout.segment_sums;
    alignas(max_vector_bytes) Real last_sums[max_tile_size];

    for (std::int64_t panel = 0; panel <= last_panel_; ++panel) {
      const std::int64_t tile = row * (last_panel_ + 1) * tile_columns_ + panel * tile_size;
      const Real* from = now.starts_segment ? nullptr : sums + tile;
      Real* to = now.is_last ? last_sums : sums + tile;
      if (panel < last_panel_) {
        multiply_whole(now.depth, a, a_row_stride, b.whole.data + panel * b.whole.panel_stride,
                       b.whole.row_stride, from, to);
      } else {
        multiply_last(now.depth, a, a_row_stride, b.last.data, b.last.row_stride, from, to);
      }
      if (!now.ends_segment) continue;
      if (!now.in_first_segment) {
        add_tiles(totals + tile, to, rows, columns_of(panel), now.is_last ? to : totals + tile);
      }
      if (now.is_last) finish_tile(to, row, rows, panel, static_cast<Real>(problem_.alpha));
    }
  }

  std::int64_t columns_of(std::int64_t panel) const {
    return panel < last_panel_ ? tile_columns_ : last_panel_columns_;
  }

  void add_tiles(const Real* left, const Real* right, std::int64_t rows, std::int64_t columns,
                 Real* to) const {
    for (std::int64_t i = 0; i < rows * tile_columns_; i += tile_columns_) {
      for (std::int64_t j = i; j < i + columns; ++j) to[j] = left[j] + right[j];
    }
  }

  /// t starts as +0, whatever alpha is.
  void finish_without_product() {
    static constexpr Real zeros[max_tile_size] = {};
    for (std::int64_t row = 0; row < rows_; row += tile_rows) {
      for (std::int64_t panel = 0; panel <= last_panel_; ++panel) {
        finish_tile(zeros, row, std::min<std::int64_t>(tile_rows, rows_ - row), panel, 1);
      }
    }
  }

  void finish_tile(const Real* totals, std::int64_t row, std::int64_t rows, std::int64_t panel,
                   Real alpha) {
    const std::int64_t i = first_row_ + row;
    const std::int64_t j = first_column_ + panel * tile_columns_;
    tile_output<Real> output{window_at(problem_.c, problem_.output, batch_, i, j),
                             {},
                             alpha,
                             static_cast<Real>(problem_.beta)};
    if (const auto* bias = static_cast<const Real*>(problem_.bias)) {
      output.bias = plan_.transposes ? matrix_window<const Real>{bias + i, 1, 0}
                                     : matrix_window<const Real>{bias + j, 0, 1};
    }
    kernels_.finish[static_cast<int>(problem_.output)](totals, static_cast<int>(rows),
                                                       static_cast<int>(columns_of(panel)), output);
  }

  const gemm_plan& plan_;
  const gemm_problem& problem_;
  const gemm_kernels<Real>& kernels_;
  Real* workspace_;
  std::int64_t lanes_, tile_columns_;

  // The block in hand.
  std::int64_t batch_ = 0, first_row_ = 0, first_column_ = 0, rows_ = 0, columns_ = 0;
  std::int64_t last_panel_ = 0, last_panel_columns_ = 0;
};

template <class Real>
void run_blocks(const gemm_plan& plan, const gemm_problem& problem,
                const gemm_kernels<Real>& kernels, std::int64_t first, std::int64_t end,
                void* workspace) {
  block_multiplier<Real> multiplier(plan, problem, kernels, static_cast<Real*>(workspace));
  // The divisions below would show in a small product.
  if (plan.blocks == 1) return multiplier.compute(0, 0, 0);
  const std::int64_t down = divide_up(problem.m, plan.block_rows);
  const std::int64_t across = divide_up(problem.n, plan.block_columns);
  for (std::int64_t block = first; block < end; ++block) {
    multiplier.compute(block / across / down, block / across % down * plan.block_rows,
                       block % across * plan.block_columns);
  }
}

}  // namespace

void compute_blocks(const gemm_plan& plan, const gemm_problem& problem, std::int64_t first,
                    std::int64_t end, void* workspace) {
  if (first == end) return;
  const ieee_mode mode;
  const gemm_kernel_set& kernels = kernels_for(plan.instructions);
  const gemm_problem oriented = plan.transposes ? transposed(problem) : problem;
  if (problem.input == element_type::f64) {
    run_blocks(plan, oriented, kernels.f64, first, end, workspace);
  } else {
    run_blocks(plan, oriented, kernels.f32, first, end, workspace);
  }
}

}  // namespace spanwise::detail::cpu
