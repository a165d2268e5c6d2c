// Finds a piece of an operand, whatever its form, and has the right kernels pack it.
#pragma once

#include <algorithm>
#include <limits>
#include <type_traits>

#include <spanwise/detail/contract/blas_product.hpp>
#include <spanwise/detail/operations/element_table.hpp>

#include "native/blas/cpu/gemm_kernels.hpp"

namespace spanwise::detail::cpu {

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

/// `T` is the arithmetic type, or a complex number of it. Sizes count the operand's elements.
template <class T, bool IsA>
struct operand_packer {
  using Real = part_t<T>;

  const gemm_kernels<Real>& kernels;
  element_type input;
  operand_form form;
  std::int64_t tile_columns;

  /// The first element of `from` lies `below` rows below the operand's diagonal.
  void pack(const matrix_window<const void>& from, std::int64_t below, std::int64_t rows,
            std::int64_t columns, const packed_panels<Real>& to) const {
    if (form.stored == matrix_part::whole) return copy(from, form.is_conjugated, rows, columns, to);
    pack_mirrored({static_cast<const T*>(from.data), from.row_stride, from.column_stride}, below,
                  rows, columns, to);
  }

 private:
  void copy(const matrix_window<const void>& from, [[maybe_unused]] bool conjugates,
            std::int64_t rows, std::int64_t columns, const packed_panels<Real>& to) const {
    if constexpr (is_complex<T>) {
      (IsA ? kernels.complex.pack_a : kernels.complex.pack_b)(
          {static_cast<const T*>(from.data), from.row_stride, from.column_stride}, conjugates, rows,
          columns, to);
    } else {
      kernels.pack[static_cast<int>(input)](from, rows, columns, to);
    }
  }

  /// In each panel, the rows before and after the diagonal are plain rectangles. Those that it
  /// crosses are first put together in a square.
  [[gnu::noinline]] void pack_mirrored(const matrix_window<const T>& from, std::int64_t below,
                                       std::int64_t rows, std::int64_t columns,
                                       packed_panels<Real> to) const {
    constexpr std::int64_t rows_of_element = IsA ? part_count<T> : 1;
    constexpr std::int64_t max_width = max_vector_bytes / sizeof(Real) * max_tile_vectors;
    constexpr std::int64_t square_rows = 8;
    const std::int64_t down = from.row_stride, across = from.column_stride;
    const T* const mirror = from.data + below * (across - down);
    const bool is_lower = form.stored == matrix_part::lower;
    const std::int64_t step = tile_columns * rows_of_element / part_count<T>;

    for (std::int64_t j = 0; j < columns; j += step, to.data += to.panel_stride) {
      const std::int64_t width = std::min(step, columns - j);
      const auto copy_rows = [&](const matrix_window<const void>& source, bool conjugates,
                                 std::int64_t first, std::int64_t end) {
        copy(source, conjugates != form.is_conjugated, end - first, width,
             {to.data + first * rows_of_element * to.row_stride, to.row_stride, to.panel_stride});
      };
      const auto copy_rectangle = [&](bool is_stored, std::int64_t first, std::int64_t end) {
        if (first == end) return;
        if (is_stored)
          return copy_rows({from.data + first * down + j * across, down, across}, false, first,
                           end);
        copy_rows({mirror + first * across + j * down, across, down}, form.is_hermitian, first,
                  end);
      };
      const std::int64_t top = std::clamp<std::int64_t>(j - below, 0, rows);
      const std::int64_t bottom = std::clamp<std::int64_t>(j + width - below, 0, rows);
      copy_rectangle(!is_lower, 0, top);
      copy_rectangle(is_lower, bottom, rows);
      for (std::int64_t first = top; first < bottom; first += square_rows) {
        const std::int64_t end = std::min(first + square_rows, bottom);
        T square[square_rows * max_width];
        for (std::int64_t i = first; i < end; ++i) {
          for (std::int64_t l = j; l < j + width; ++l) {
            T& value = square[(i - first) * width + l - j];
            if (i + below == l && form.is_hermitian) {
              value = number_from<T>(real_part(from.data[i * down + l * across]));
            } else if ((i + below > l) == is_lower) {
              value = from.data[i * down + l * across];
            } else {
              value = conjugate_if(form.is_hermitian, mirror[i * across + l * down]);
            }
          }
        }
        copy_rows({square, width, 1}, false, first, end);
      }
    }
  }
};

}  // namespace spanwise::detail::cpu
