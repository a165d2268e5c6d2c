#include "src/operations/blas/host/matrix_vector.hpp"

#include "src/operations/blas/host/vector_tools.hpp"

namespace spanwise::detail::blas {
namespace {

/// Partial sums that one thread may leave for the others to add.
constexpr index partial_bytes_per_thread = 1 << 20;

/// Long vectors are copied this many elements at a time, which bounds the workspace.
template <class T>
constexpr index piece_length = (512 << 10) / sizeof(T);

template <class T>
void clear(T* values, index n) {
  std::memset(static_cast<void*>(values), 0, static_cast<std::size_t>(n) * sizeof(T));
}

template <class T>
void add_to(T* totals, index n, const T* addends) {
  kernels<part_t<T>>().add_multiple(n * part_count<T>, 1, {as_parts(addends), 1},
                                    {as_parts(totals), 1});
}

template <class T>
int threads_for_lines(const cpu::stored_lines<T>& a) {
  const index middle = std::min(a.count, a.length) / 2;
  // Starting a line costs about as much as reading this many elements.
  constexpr index start = 32;
  return threads_for<T>(a.count * (a.end(middle) - a.first(middle) + start));
}

/// gemv's A, with m rows and n columns.
template <class T>
struct dense_product {
  static constexpr index block_rows = cpu::column_block_bytes / sizeof(T);

  const T* a;
  index m, n, stride;
  bool has_columns, conjugates;
  strided_vector<T> x;

  /// In elements, for up to `rows` rows at a time.
  index workspace_for(index rows) const {
    return (x.step == 1 ? 0 : padded<T>(std::min(n, gemv_segment_length))) +
           (has_columns ? padded<T>(std::min(rows, block_rows)) * cpu::column_workspace_factor<T>
                        : 0);
  }

  /// Sets `totals` to the sums of at most `block_rows` rows, over the columns from `first`, where a
  /// segment starts, up to `end`.
  void sum(index row, index rows, index first, index end, T* totals, T* workspace) const {
    const cpu::line_kernels<T>& own = kernels<T>();
    const index stretch = x.step == 1 ? end - first : gemv_segment_length;
    T* const rest = workspace + (x.step == 1 ? 0 : padded<T>(std::min(n, gemv_segment_length)));
    clear(totals, padded<T>(rows));
    for (index j = first; j < end; j += stretch) {
      const index columns = std::min(stretch, end - j);
      const T* const xs = contiguous(columns, x.from(j), workspace);
      if (has_columns) {
        own.add_column_products(rows, columns, a + j * stride + row, stride, conjugates, xs, totals,
                                rest);
      } else {
        own.add_row_products(rows, columns, a + row * stride + j, stride, conjugates, xs, totals);
      }
    }
  }

  void run_rows(index first, index end, const matrix_vector<T>::target& to) const {
    const index most = padded<T>(std::min(end - first, block_rows));
    const buffer_of<T> memory(most + workspace_for(most));
    for (index row = first; row < end; row += block_rows) {
      const index rows = std::min(block_rows, end - row);
      sum(row, rows, 0, n, memory.data(), memory.data() + most);
      kernels<T>().finish(rows, to.alpha, {memory.data(), 1}, to.beta, to.y.from(row));
    }
  }

  /// For few rows, which are one block.
  void run_segments(const thread_team& team, const matrix_vector<T>::target& to) const {
    const index pitch = padded<T>(m), segments = cpu::divide_up(n, gemv_segment_length);
    const index wave =
        std::min(segments, team.size() * (partial_bytes_per_thread / index{sizeof(T)} / pitch));
    const buffer_of<T> memory((wave + 1) * pitch);
    T* const totals = memory.data() + wave * pitch;
    clear(totals, m);
    for (index start = 0; start < segments; start += wave) {
      const index count = std::min(wave, segments - start);
      team.share_evenly(count, [&](index first, index end) {
        const buffer_of<T> workspace(workspace_for(m));
        for (index s = first; s < end; ++s) {
          const index j = (start + s) * gemv_segment_length;
          sum(0, m, j, std::min(j + gemv_segment_length, n), &memory[s * pitch], workspace.data());
        }
      });
      for (index s = 0; s < count; ++s) add_to(totals, m, &memory[s * pitch]);
    }
    kernels<T>().finish(m, to.alpha, {totals, 1}, to.beta, to.y);
  }

  void run(const matrix_vector<T>::target& to) const {
    const int useful = threads_for<T>(m * n);
    if (useful == 1) return run_rows(0, m, to);
    const thread_team team(useful);
    // Less than this of each column would leave the prefetchers no time to start.
    const index unit = has_columns ? 256 / sizeof(T) : 4, units = cpu::divide_up(m, unit);
    const index segments = cpu::divide_up(n, gemv_segment_length);
    if (team.size() > 1 && m <= block_rows && units < index{8} * team.size() &&
        segments > std::min<index>(units, index{2} * team.size()))
      return run_segments(team, to);
    team.share_evenly(units, [&](index first, index end) {
      run_rows(first * unit, std::min(end * unit, m), to);
    });
  }
};

/// The sums of one panel of stored lines, for the positions from `first`, where a block starts, up
/// to `end`.
struct panel_span {
  index first, end;
};

template <class T>
panel_span span_of(const cpu::stored_lines<T>& a, cpu::line_uses uses, bool has_diagonal,
                   index panel) {
  const index first = panel * cpu::panel_lines, end = std::min(first + cpu::panel_lines, a.count);
  panel_span span{first, end};
  if (uses.across) span = {a.first(first), a.end(end - 1)};
  if (uses.across && has_diagonal) span = {std::min(span.first, first), std::max(span.end, end)};
  span.first -= span.first % (cpu::sum_block_bytes / index{sizeof(T)});
  return span;
}

/// The positions that a piece's lines reach, with their own. `first` is where a panel starts.
struct window {
  template <class T>
  window(const cpu::stored_lines<T>& a, index line, index size)
      : first(std::max<index>(line - std::max<index>(a.before, 0), 0) & -cpu::panel_lines),
        end(std::min(line + piece_length<T> + std::max<index>(a.after, 0), size)) {}

  template <class T>
  static index longest(const cpu::stored_lines<T>& a, index size) {
    const index reach = std::clamp<index>(a.before, 0, size) + std::clamp<index>(a.after, 0, size);
    return padded<T>(std::min(piece_length<T> + reach + cpu::panel_lines, size));
  }

  index first, end;
};

/// A copy of x in whole blocks.
template <class T>
void copy_padded(index n, strided_vector<T> x, T* to) {
  constexpr index block = cpu::sum_block_bytes / sizeof(T);
  clear(to + padded<T>(n) - block, block);
  copy_elements<T>(n, x, {to, 1});
}

/// Adds the products of the panels from `first_panel` on to `totals`.
template <class T>
void add_panels(const cpu::stored_lines<T>& a, index first_panel, cpu::line_uses uses,
                cpu::diagonal_use diagonal, const T* xs, T* totals) {
  const index m = uses.across ? a.length : a.count;
  const index panels = cpu::divide_up(a.count, cpu::panel_lines);
  const bool has_diagonal = diagonal != cpu::diagonal_use::none;
  const index reach = uses.across ? std::min(a.before, m) + std::min(a.after, m) + 2 : 0;
  const index pitch = padded<T>(std::min(m, reach + 2 * cpu::panel_lines));

  const auto sum_panel = [&](index panel, T* sums) {
    const panel_span span = span_of(a, uses, has_diagonal, panel);
    const index first = panel * cpu::panel_lines;
    clear(sums, padded<T>(span.end - span.first));
    kernels<T>().multiply_panel(a, first, std::min(first + cpu::panel_lines, a.count), uses,
                                diagonal, xs, sums, span.first);
  };
  const auto add_panel = [&](index panel, const T* sums, index first, index end) {
    const panel_span span = span_of(a, uses, has_diagonal, panel);
    first = std::max(first, span.first), end = std::min(end, span.end);
    if (first < end) add_to(totals + first, end - first, sums + (first - span.first));
  };
  const auto run_alone = [&] {
    const buffer_of<T> sums(pitch);
    for (index panel = first_panel; panel < panels; ++panel)
      sum_panel(panel, sums.data()), add_panel(panel, sums.data(), 0, m);
  };
  const auto run_together = [&](const thread_team& team) {
    const index each = std::max<index>(partial_bytes_per_thread / index{sizeof(T)} / pitch, 2);
    const index wave = std::min(panels, team.size() * each);
    const buffer_of<T> sums(wave * pitch);
    for (index start = first_panel; start < panels; start += wave) {
      const index count = std::min(wave, panels - start);
      team.share(count, [&](index first, index end) {
        // The longest lines go first, so that the threads end together.
        for (index turn = first; turn < end; ++turn) {
          const index p = a.after < 0 ? count - 1 - turn : turn;
          sum_panel(start + p, &sums[p * pitch]);
        }
      });
      const index low = span_of(a, uses, has_diagonal, start).first;
      const index high = span_of(a, uses, has_diagonal, start + count - 1).end;
      constexpr index unit = 256;
      team.share_evenly(cpu::divide_up(high - low, unit), [&](index first, index end) {
        for (index p = 0; p < count; ++p)
          add_panel(start + p, &sums[p * pitch], low + first * unit, low + end * unit);
      });
    }
  };

  if (const int useful = panels == 1 ? 1 : threads_for_lines(a); useful > 1) {
    const thread_team team(useful);
    team.size() == 1 ? run_alone() : run_together(team);
  } else {
    run_alone();
  }
}

}  // namespace

template <class T>
void matrix_vector<T>::multiply_dense(const lines& a, cpu::line_uses uses, strided_vector<T> x,
                                      const target& to) {
  const index m = uses.across ? a.length : a.count, n = uses.across ? a.count : a.length;
  dense_product<T> product{a.data, m, n, a.stride, uses.across, uses.conjugates_across, x};
  // With a stride of 1 it is one row or one column, which is contiguous either way.
  if (a.stride == 1) product.has_columns = m > 1, product.stride = m > 1 ? m : n;
  if (!spans_meet(n, x, m, to.y)) return product.run(to);
  // A copy of either vector parts them.
  const buffer_of<T> copy(std::min(m, n));
  const strided_vector<T> apart{copy.data(), 1};
  if (n <= m) {
    copy_elements<T>(n, x, product.x = apart);
    return product.run(to);
  }
  if (to.beta != T{}) copy_elements<T>(m, to.y, apart);
  product.run({to.alpha, to.beta, apart});
  copy_elements<T>(m, apart, to.y);
}

template <class T>
void matrix_vector<T>::multiply_stored(const lines& a, cpu::line_uses uses,
                                       cpu::diagonal_use diagonal, strided_vector<T> x,
                                       const target& to) {
  const index m = uses.across ? a.length : a.count, n = uses.across ? a.count : a.length;
  const index size = std::max(m, n), room = window::longest(a, size);
  const buffer_of<T> vectors(2 * room);
  T *const xs = vectors.data(), *const totals = xs + room;
  // Only totals that lie before the next window are ended, so y may be x.
  for (index line = 0, kept = 0; line < size; line += piece_length<T>) {
    const auto [first, end] = window(a, line, size);
    const index next = line + piece_length<T>;
    clear(totals + kept, end - first - kept);
    if (line < a.count && first < a.length) {
      copy_padded(std::min(end, n) - first, x.from(first), xs);
      lines own = a.from(first);
      own.count = std::min(next, a.count) - first;
      add_panels(own, (line - first) / cpu::panel_lines, uses, diagonal, xs, totals);
    }
    const index done = next < size ? window(a, next, size).first : size;
    if (first < m)
      kernels<T>().finish(std::min(done, m) - first, to.alpha, {totals, 1}, to.beta,
                          to.y.from(first));
    kept = end - done;
    if (kept > 0) copy_elements<T>(kept, {totals + (done - first), 1}, {totals, 1});
  }
}

template <class T>
void matrix_vector<T>::solve(const lines& a, cpu::line_uses uses, cpu::diagonal_use diagonal,
                             strided_vector<T> x) {
  const bool goes_forward = (a.before < 0) == uses.across;
  const index pieces = cpu::divide_up(a.count, piece_length<T>);
  const buffer_of<T> own(window::longest(a, a.count));
  for (index turn = 0; turn < pieces; ++turn) {
    const index line = (goes_forward ? turn : pieces - 1 - turn) * piece_length<T>;
    const auto [first, end] = window(a, line, a.count);
    copy_padded(end - first, x.from(first), own.data());
    kernels<T>().solve(a.from(first), line - first,
                       std::min(line + piece_length<T>, a.count) - first, uses, diagonal,
                       own.data());
    copy_elements<T>(end - first, {own.data(), 1}, x.from(first));
  }
}

template <class T>
void matrix_vector<T>::update(const lines& a, bool lines_are_rows, bool conjugates_y,
                              const term* terms, int count) {
  const cpu::blas_kernels<T>& own = kernels<T>();
  const auto update_lines = lines_are_rows ? own.update_rows : own.update_columns;
  const index most_lines = padded<T>(std::min(a.count, piece_length<T>));
  const index pitch = most_lines + padded<T>(std::min(a.length, piece_length<T>));
  // Copies, also since x or y may be part of the matrix.
  const buffer_of<T> memory(count * pitch);
  T *const of_lines = memory.data(), *const of_positions = of_lines + most_lines;
  const auto copy_factors = [&](bool is_x, index first, index size, T* to) {
    for (int t = 0; t < count; ++t, to += pitch) {
      strided_vector<T> from = (is_x ? terms[t].x : terms[t].y).from(first);
      if (is_x) {
        copy_elements<T>(size, from, {to, 1});
        continue;
      }
      if (is_complex<T> && conjugates_y) {
        for (index j = 0; j < size; ++j) to[j] = conjugate_if(true, from[j]);
        from = {to, 1};
      }
      own.finish(size, terms[t].alpha, from, T{}, {to, 1});
    }
  };

  const int threads = threads_for_lines(a);
  const buffer_of<bool> is_used(most_lines);
  for (index line = 0; line < a.count; line += piece_length<T>) {
    const index size = std::min(piece_length<T>, a.count - line);
    copy_factors(lines_are_rows, line, size, of_lines);
    // As in the reference, a line whose own elements of the vectors are zero is left alone.
    const auto vector = lines_are_rows ? &term::x : &term::y;
    const strided_vector<T> one = terms[0].*vector, other = terms[count - 1].*vector;
    for (index j = 0; j < size; ++j) is_used[j] = one[line + j] != T{} || other[line + j] != T{};

    for (index low = 0; low < a.length; low += piece_length<T>) {
      const index high = std::min(low + piece_length<T>, a.length);
      copy_factors(!lines_are_rows, low, high - low, of_positions);
      const cpu::line_update<T> piece{a,     line,  low,           high, of_lines, of_positions,
                                      pitch, count, is_used.data()};
      if (threads == 1) {
        update_lines(piece, 0, size);
        continue;
      }
      // Paired from both ends, a triangle's lines have equal lengths.
      share_evenly(threads, cpu::divide_up(size, 2), 1, [&](index first, index end) {
        update_lines(piece, first, end);
        update_lines(piece, std::max(size - end, end), size - first);
      });
    }
  }
}

template struct matrix_vector<float>;
template struct matrix_vector<double>;
template struct matrix_vector<complex_number<float>>;
template struct matrix_vector<complex_number<double>>;

}  // namespace spanwise::detail::blas
