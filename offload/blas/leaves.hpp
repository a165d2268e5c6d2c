// The smallest triangles of trmm and trsm. A team keeps a leaf's rows of 32 columns of B in
// scratch, and takes the triangle eight columns at a time. Each element still meets its terms in
// ascending order. An upper triangle is read backwards, which makes it a lower one.
#pragma once

#include <spanwise/launch_teams.hpp>

#include "offload/blas/element_kernels.hpp"

namespace spanwise::detail::portable_kernels {

template <class T>
struct leaf_steps {
  static constexpr int side = triangle_leaf_side, columns = 32, depth = 8, size = depth * columns;

  /// B's rows. The spare column avoids bank conflicts where B lies in columns.
  static constexpr auto tile() { return uncleared(scratch<T, side, columns + 1>()); }
  /// The triangle's columns in hand, and the rows that they multiply.
  static constexpr auto panel() { return uncleared(scratch<T, side, depth>()); }
  static constexpr auto factors() { return uncleared(scratch<T, depth, columns>()); }

  leaf_form form;
  bool b_lies_in_columns;

  /// Where the row that counts as `row` lies, among `rows`.
  SPANWISE_DETAIL_INLINE index_t place(index_t row, index_t rows) const {
    return form.is_lower ? row : rows - 1 - row;
  }

  /// Calls `fill(row, column, element)` for the elements of `to`, in the order of B's memory.
  SPANWISE_DETAIL_INLINE void for_elements(auto& team, auto to, auto access, auto fill,
                                           auto... inputs) const {
    const auto phase = [&](auto lines, int length, bool is_turned) SPANWISE_DETAIL_INLINE {
      team.phase(args(access(strided(lines, {size / length, length})), read(inputs)...),
                 [=](point<2> at, auto own, auto... in) SPANWISE_DETAIL_INLINE {
                   const auto count = static_cast<int>(own.size());
                   SPANWISE_DETAIL_UNROLL_ON_GPU
                   for (int i = 0; i < side * columns / size; ++i) {
                     const index_t line = at[0] + index_t{i} * (size / length);
                     if (i < count)
                       fill(is_turned ? at[1] : line, is_turned ? line : at[1], own(i, 0), in...);
                   }
                 });
    };
    b_lies_in_columns ? phase(to.transposed().every(1, 1), side, true)
                      : phase(to.every(1, 1), columns, false);
  }

  /// Fills the whole tile, so that no step needs to know B's edges. A product starts from its
  /// diagonal's term.
  SPANWISE_DETAIL_INLINE void load(auto& team, auto staged, auto from, auto a,
                                   bool times_diagonal) const {
    for_elements(
        team, staged.part(all, {0, columns}), [](auto split) { return overwrite(split); },
        [*this, times_diagonal](index_t row, index_t column, T& to, auto in, auto triangle)
            SPANWISE_DETAIL_INLINE {
              const index_t rows = in.extent(0), i = place(smaller(row, rows - 1), rows);
              to = in(i, smaller(column, in.extent(1) - 1));
              if (times_diagonal) to = times(conjugate_if(form.conjugates, triangle(i, i)), to);
            },
        from, a);
  }

  SPANWISE_DETAIL_INLINE void store(auto& team, auto staged, auto out) const {
    for_elements(
        team, out, [](auto split) { return update(split); },
        [*this, rows = out.extent(0)](index_t row, index_t column, T& to, auto in)
            SPANWISE_DETAIL_INLINE { to = in(place(row, rows), column); },
        staged);
  }

  /// Columns `first` onward, with their signs changed for a solution. Rows past the end hold 1.
  SPANWISE_DETAIL_INLINE void load_panel(auto& team, auto held, auto a, index_t first,
                                         bool solves) const {
    team.phase(args(overwrite(elements(held)), read(a)),
               [=, *this](point<2> at, T& to, auto triangle) SPANWISE_DETAIL_INLINE {
                 const index_t rows = triangle.extent(0), row = at[0], l = first + at[1];
                 // A load under a condition would wait for the one before.
                 const T stored = triangle(place(smaller(row, rows - 1), rows),
                                           place(smaller(l, rows - 1), rows));
                 const T value = conjugate_if(form.conjugates, stored);
                 to = row >= rows ? number_from<T>(1) : solves && l != row ? -value : value;
               });
  }

  /// Adds the panel's terms to the rows below it. `WithOwnRows` adds those that lie before the
  /// diagonal to its own rows too.
  template <bool WithOwnRows>
  SPANWISE_DETAIL_INLINE static void add_terms(auto& team, auto staged, auto held, auto known,
                                               int first) {
    team.phase(args(update(strided(staged.part(all, {0, columns}), {depth, columns})), read(held),
                    read(known)),
               [=](point<2> at, auto own, auto a, auto x) SPANWISE_DETAIL_INLINE {
                 T xs[depth];
                 SPANWISE_DETAIL_UNROLL_ON_GPU
                 for (int l = 0; l < depth; ++l) xs[l] = x(l, at[1]);
                 const auto add = [&](index_t top, index_t terms) SPANWISE_DETAIL_INLINE {
                   T t = own(top / depth, 0);
                   SPANWISE_DETAIL_UNROLL_ON_GPU
                   for (int l = 0; l < depth; ++l)
                     if (l < terms) t = multiply_add(a(top + at[0], l), xs[l], t);
                   own(top / depth, 0) = t;
                 };
                 if constexpr (WithOwnRows) add(first, at[0]);
                 for (int top = first + depth; top < side; top += depth) add(top, depth);
               });
  }

  /// Solves for the panel's own rows, with an item for each column.
  SPANWISE_DETAIL_INLINE void solve_square(auto& team, auto staged, auto held, auto known,
                                           index_t first) const {
    team.phase(args(update(slices<1>(staged.part({first, first + depth}, {0, columns}))),
                    overwrite(slices<1>(known)), read(held)),
               [=, *this](auto, auto own, auto solved, auto a) SPANWISE_DETAIL_INLINE {
                 T xs[depth];
                 SPANWISE_DETAIL_UNROLL_ON_GPU
                 for (int i = 0; i < depth; ++i) {
                   T t = own(i);
                   SPANWISE_DETAIL_UNROLL_ON_GPU
                   for (int l = 0; l < depth; ++l)
                     if (l < i) t = multiply_add(a(first + i, l), xs[l], t);
                   xs[i] = form.has_unit_diagonal ? t : divisor<T>::of(a(first + i, i)).divide(t);
                 }
                 SPANWISE_DETAIL_UNROLL_ON_GPU
                 for (int i = 0; i < depth; ++i) own(i) = solved(i) = xs[i];
               });
  }
};

template <class T>
void blas_kernels<T>::solve_leaf(const queue& q, matrix_view<const T> a, leaf_form form,
                                 matrix_view<T> b) {
  using steps = leaf_steps<T>;
  launch_teams(q, "trsm", threads<steps::size>,
               args(update(tiles(on_device(b), {steps::side, steps::columns})), read(on_device(a)),
                    steps::tile(), steps::panel(), steps::factors()),
               [step = steps{form, lies_in_columns(b)}](auto& team, point<2>, auto own,
                                                        auto triangle, auto staged, auto held,
                                                        auto known) SPANWISE_DETAIL_INLINE {
                 step.load(team, staged, own, triangle, false);
                 for (int first = 0; first < own.extent(0); first += steps::depth) {
                   step.load_panel(team, held, triangle, first, true);
                   step.solve_square(team, staged, held, known, first);
                   steps::template add_terms<false>(team, staged, held, known, first);
                 }
                 step.store(team, staged, own);
               });
}

template <class T>
void blas_kernels<T>::multiply_leaves(const queue& q, matrix_view<const T> a, leaf_form form,
                                      matrix_view<const T> x, matrix_view<T> b) {
  using steps = leaf_steps<T>;
  launch_teams(
      q, "trmm", threads<steps::size>,
      args(update(tiles(on_device(b), {steps::side, steps::columns})), read(on_device(a)),
           read(on_device(x)), steps::tile(), steps::panel(), steps::factors()),
      [step = steps{form, lies_in_columns(b)}](auto& team, point<2> tile, auto own, auto all_a,
                                               auto all_x, auto staged, auto held, auto known)
          SPANWISE_DETAIL_INLINE {
            const index_t top = tile[0] * steps::side, left = tile[1] * steps::columns;
            const range rows{top, top + own.extent(0)};
            const auto triangle = all_a.part(rows, rows);
            const auto old = all_x.part(rows, {left, left + own.extent(1)});
            step.load(team, staged, old, triangle, !step.form.has_unit_diagonal);
            for (int first = 0; first < own.extent(0); first += steps::depth) {
              step.load_panel(team, held, triangle, first, false);
              team.phase(args(overwrite(elements(known)), read(old)),
                         [=](point<2> at, T& to, auto in) SPANWISE_DETAIL_INLINE {
                           const index_t row = smaller(first + at[0], in.extent(0) - 1);
                           to = in(step.place(row, in.extent(0)), smaller(at[1], in.extent(1) - 1));
                         });
              steps::template add_terms<true>(team, staged, held, known, first);
            }
            step.store(team, staged, own);
          });
}

}  // namespace spanwise::detail::portable_kernels
