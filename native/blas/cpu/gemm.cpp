// The CPU GEMM's loops. For each pass of `depth` values of k, a block's part of B is packed into
// panels that stay in the L2 cache, and each tile's rows of A are multiplied by every panel.
// Threads share out blocks of C, never an element's chain, so the sums are the exact tier's.
#include "native/blas/cpu/gemm.hpp"

#include <algorithm>
#include <utility>

#include <spanwise/detail/contract/ieee_mode.hpp>
#include <spanwise/detail/operations/element_table.hpp>

#include "native/blas/cpu/gemm_kernels.hpp"
#include "native/blas/cpu/gemm_packing.hpp"

namespace spanwise::detail::cpu {
namespace {

/// Computes blocks of C, one at a time, in one thread's workspace. `T` is the arithmetic type, or
/// a complex number of it; rows and columns count real ones.
template <class T>
class block_multiplier {
  using Real = part_t<T>;

 public:
  block_multiplier(const gemm_plan& plan, const blas_product& problem,
                   const gemm_kernels<Real>& kernels, Real* workspace)
      : plan_(plan),
        problem_(problem),
        kernels_(kernels),
        workspace_(workspace),
        lanes_(kernels_for(plan.instructions).vector_bytes / real_bytes),
        tile_columns_(lanes_ * kernels_for(plan.instructions).tile_vectors) {}

  void compute(std::int64_t batch, std::int64_t first_row, std::int64_t first_column) {
    batch_ = batch;
    std::int64_t end_row = std::min(first_row + plan_.block_rows, problem_.m * parts);
    std::int64_t end_column = std::min(first_column + plan_.block_columns, problem_.n * parts);
    if (problem_.written == matrix_part::lower) {
      first_row = std::max(first_row, first_column);
      end_column = std::min(end_column, end_row);
    } else if (problem_.written == matrix_part::upper) {
      first_column = std::max(first_column, first_row);
      end_row = std::min(end_row, end_column);
    }
    first_row_ = first_row;
    first_column_ = first_column;
    rows_ = end_row - first_row;
    columns_ = end_column - first_column;
    if (rows_ <= 0 || columns_ <= 0) return;
    last_panel_ = whole(columns_ - 1, tile_columns_);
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
  static constexpr std::int64_t real_bytes = sizeof(Real), parts = part_count<T>;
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
      for (std::int64_t panel = 0; panel <= last_panel_; panel += plan_.cached_panels) {
        for (std::int64_t i = 0; i < rows; i += tile_rows)
          multiply_tile_row(now, strip + i, panel, a.data + i * a.row_stride, a.row_stride, b);
      }
    }
  }

  matrix_window<const Real> prepare_a(const pass& now, std::int64_t row, std::int64_t rows) {
    const std::int64_t i = (first_row_ + row) / parts;
    const auto a = window_at(problem_.a, problem_.input, batch_, i, now.first);
    if (!plan_.packs_a) return {static_cast<const Real*>(a.data), a.row_stride, 1};
    // Panels side by side make plain rows.
    const packed_panels<Real> packed{workspace_ + plan_.layout.packed_a,
                                     packed_a_row_stride(plan_.depth, real_bytes), tile_columns_};
    operand_packer<T, true>{kernels_, problem_.input, problem_.a_form, tile_columns_}.pack(
        a, i - now.first, rows / parts, now.depth, packed);
    return {packed.data, packed.row_stride, 1};
  }

  b_panels prepare_b(const pass& now) {
    const auto pack = [&](std::int64_t column) -> packed_panels<const Real> {
      const packed_panels<Real> packed{workspace_ + plan_.layout.packed_b, tile_columns_,
                                       now.depth * tile_columns_};
      const std::int64_t j = (first_column_ + column) / parts;
      operand_packer<T, false>{kernels_, problem_.input, problem_.b_form, tile_columns_}.pack(
          window_at(problem_.b, problem_.input, batch_, now.first, j), now.first - j, now.depth,
          (columns_ - column) / parts, packed);
      return {packed.data, packed.row_stride, packed.panel_stride};
    };
    const auto b = window_at(problem_.b, problem_.input, batch_, now.first, first_column_ / parts);
    b_panels panels{};
    panels.whole = plan_.packs_b ? pack(0)
                                 : packed_panels<const Real>{static_cast<const Real*>(b.data),
                                                             b.row_stride * parts, tile_columns_};
    panels.last = panels.whole;
    panels.last.data += last_panel_ * panels.whole.panel_stride;
    // Tiles load whole vectors, which must not reach past the end of B's rows.
    if (!plan_.packs_b && (columns_ & (lanes_ - 1)) != 0)
      panels.last = pack(last_panel_ * tile_columns_);
    return panels;
  }

  void multiply_tile_row(const pass& now, std::int64_t row, std::int64_t start, const Real* a,
                         std::int64_t a_row_stride, const b_panels& b) {
    const std::int64_t rows = std::min<std::int64_t>(tile_rows, rows_ - row);
    const auto& multiply = kernels_.multiply[rows - 1];
    auto* const multiply_whole = multiply[kernels_for(plan_.instructions).tile_vectors - 1];
    auto* const multiply_last = multiply[whole(last_panel_columns_ - 1, lanes_)];
    const std::int64_t tile_size = rows * tile_columns_;
    // The first segment's sums are the totals so far.
    Real* const totals = workspace_ + plan_.layout.totals;
    Real* const sums = now.in_first_segment ? totals : workspace_ + plan_.layout.segment_sums;
    alignas(max_vector_bytes) Real last_sums[max_tile_size];
    const T alpha = scalar(problem_.alpha, problem_.alpha_imaginary);

    const auto [first_panel, end_panel] = written_panels(row, rows);
    const std::int64_t end = std::min(end_panel, start + plan_.cached_panels);
    for (std::int64_t panel = std::max(first_panel, start); panel < end; ++panel) {
      const std::int64_t tile = row * (last_panel_ + 1) * tile_columns_ + panel * tile_size;
      const Real* from = now.starts_segment ? nullptr : sums + tile;
      Real* to = now.is_last ? last_sums : sums + tile;
      if (plan_.packs_b) {
        // The rows of a tile are too short for the processor's own prefetchers.
        if (now.is_last) prefetch_c(row, rows, panel);
        if (from != nullptr && panel + 1 < end) prefetch(from + tile_size, tile_size * real_bytes);
        if (start == 0 && !plan_.packs_a) {
          const std::int64_t next_end = std::min(rows + tile_rows, rows_ - row);
          for (std::int64_t i = rows + panel; i < next_end; i += end)
            prefetch(a + i * a_row_stride, now.depth * real_bytes);
        }
      }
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
      if (now.is_last) finish_tile(to, row, rows, panel, alpha);
    }
  }

  static void prefetch(const void* first, std::int64_t bytes) {
    for (std::int64_t at = 0; at < bytes + max_vector_bytes; at += max_vector_bytes)
      __builtin_prefetch(static_cast<const std::byte*>(first) + std::min(at, bytes - 1), 0, 2);
  }

  void prefetch_c(std::int64_t row, std::int64_t rows, std::int64_t panel) const {
    if (problem_.c.column_stride != 1) return;
    const std::int64_t i = (first_row_ + row) / parts;
    const std::int64_t j = (first_column_ + panel * tile_columns_) / parts;
    for (std::int64_t own = i; own < i + rows / parts; ++own) {
      prefetch(window_at(problem_.c, problem_.output, batch_, own, j).data,
               columns_of(panel) / parts * size_of(problem_.output));
    }
  }

  /// The first panel in which these rows have an element of C to write, and the one after the last.
  std::pair<std::int64_t, std::int64_t> written_panels(std::int64_t row, std::int64_t rows) const {
    const std::int64_t diagonal = first_row_ + row - first_column_;
    if (problem_.written == matrix_part::lower)
      return {0, std::min(whole(diagonal + rows - 1, tile_columns_), last_panel_) + 1};
    if (problem_.written == matrix_part::upper && diagonal > 0)
      return {whole(diagonal, tile_columns_), last_panel_ + 1};
    return {0, last_panel_ + 1};
  }

  static T scalar(double re, double im) {
    return number_from<T>(static_cast<Real>(re), static_cast<Real>(im));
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
        finish_tile(zeros, row, std::min<std::int64_t>(tile_rows, rows_ - row), panel,
                    scalar(1, 0));
      }
    }
  }

  void finish_tile(const Real* totals, std::int64_t row, std::int64_t rows, std::int64_t panel,
                   T alpha) {
    const std::int64_t i = first_row_ + row, j = first_column_ + panel * tile_columns_;
    const std::int64_t columns = columns_of(panel);
    const bool is_lower = problem_.written == matrix_part::lower;
    if (problem_.written == matrix_part::whole || (is_lower ? j + columns <= i : i + rows <= j))
      return write(totals, i, j, rows, columns, alpha);

    // The diagonal crosses the tile, so each row writes its own columns.
    for (std::int64_t own = 0; own < rows; own += parts) {
      const std::int64_t first = is_lower ? 0 : std::max<std::int64_t>(i + own - j, 0);
      const std::int64_t end = is_lower ? std::min(i + own + parts - j, columns) : columns;
      if (first < end)
        write(totals + own * tile_columns_ + first, i + own, j + first, parts, end - first, alpha);
    }
  }

  void write(const Real* totals, std::int64_t i, std::int64_t j, std::int64_t rows,
             std::int64_t columns, T alpha) {
    const auto c = window_at(problem_.c, problem_.output, batch_, i / parts, j / parts);
    const T beta = scalar(problem_.beta, problem_.beta_imaginary);
    const auto height = static_cast<int>(rows / parts), width = static_cast<int>(columns / parts);
    if constexpr (is_complex<T>) {
      kernels_.complex.finish(totals, height, width,
                              {static_cast<T*>(c.data), c.row_stride, c.column_stride}, alpha,
                              beta);
    } else {
      tile_output<Real> output{c, {}, alpha, beta};
      if (const auto* bias = static_cast<const Real*>(problem_.bias)) {
        output.bias = plan_.transposes ? matrix_window<const Real>{bias + i, 1, 0}
                                       : matrix_window<const Real>{bias + j, 0, 1};
      }
      kernels_.finish[static_cast<int>(problem_.output)](totals, height, width, output);
    }
  }

  const gemm_plan& plan_;
  const blas_product& problem_;
  const gemm_kernels<Real>& kernels_;
  Real* workspace_;
  std::int64_t lanes_, tile_columns_;

  // The block in hand.
  std::int64_t batch_ = 0, first_row_ = 0, first_column_ = 0, rows_ = 0, columns_ = 0;
  std::int64_t last_panel_ = 0, last_panel_columns_ = 0;
};

template <class T>
void run_blocks(const gemm_plan& plan, const blas_product& problem,
                const gemm_kernels<part_t<T>>& kernels, std::int64_t first, std::int64_t end,
                void* workspace) {
  block_multiplier<T> multiplier(plan, problem, kernels, static_cast<part_t<T>*>(workspace));
  // The divisions below would show in a small product.
  if (plan.blocks == 1) return multiplier.compute(0, 0, 0);
  const std::int64_t down = divide_up(problem.m * part_count<T>, plan.block_rows);
  const std::int64_t across = divide_up(problem.n * part_count<T>, plan.block_columns);
  for (std::int64_t block = first; block < end; ++block) {
    multiplier.compute(block / across / down, block / across % down * plan.block_rows,
                       block % across * plan.block_columns);
  }
}

}  // namespace

void compute_blocks(const gemm_plan& plan, const blas_product& problem, std::int64_t first,
                    std::int64_t end, void* workspace) {
  if (first == end) return;
  const ieee_mode mode;
  const gemm_kernel_set& kernels = kernels_for(plan.instructions);
  const blas_product oriented = plan.transposes ? transposed(problem) : problem;
  if (problem.input == element_type::f64) {
    run_blocks<double>(plan, oriented, kernels.f64, first, end, workspace);
  } else if (problem.input == element_type::c64) {
    run_blocks<complex_number<double>>(plan, oriented, kernels.f64, first, end, workspace);
  } else if (problem.input == element_type::c32) {
    run_blocks<complex_number<float>>(plan, oriented, kernels.f32, first, end, workspace);
  } else {
    run_blocks<float>(plan, oriented, kernels.f32, first, end, workspace);
  }
}

}  // namespace spanwise::detail::cpu
