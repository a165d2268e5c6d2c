// The kernels for many small products. Memory bounds those, so the operands go straight to
// registers, and the nearest cache serves what neighbouring threads share.
#pragma once

#include <spanwise/detail/launch/warp_tile.hpp>
#include <spanwise/detail/operations/element_table.hpp>
#include <spanwise/offload/device_pointer.hpp>
#include <spanwise/offload/region.hpp>

#include "offload/blas/small_products.hpp"
#include "offload/hardware_fma.hpp"

namespace spanwise::detail::portable_kernels {

/// A unit of work is a square of `Side` in one product: an element for a thread, or a tile for a
/// warp.
template <class Input, int Side>
struct small_kernel {
  using real = arithmetic_t<Input>;
  static constexpr int threads = 128, threads_each = Side == 1 ? 1 : gpu::warp_size;
  static constexpr int resident_teams = Side > 8 && sizeof(real) == 8 ? 5 : 8;  ///< With no spills.
  static constexpr std::uint64_t element_sizes = sizeof(Input);

  small_products<real> all;
  launch_grid<3, layout_right> units;  ///< By product, row and column.

  static void start(queue_call& call, const small_products<real>& all) {
    const small_kernel kernel{
        all, grid<3, layout_right>{{all.count, divide_rounding_up(all.first.rows, Side),
                                    divide_rounding_up(all.first.columns, Side)}}};
    start_kernel(call, kernel,
                 {divide_rounding_up(kernel.units.count, threads / threads_each), all.count});
  }

  void on_host(index_t begin, index_t end) const {
    with_hardware_fma([&]() SPANWISE_DETAIL_INLINE {
      for (index_t number = begin; number < end; ++number) {
        const small_product own = product(number);
        for (int row = 0; row < own.rows; ++row) {
          int column = 0;
          if constexpr (Side > 1)
            for (; column + 8 <= own.columns; column += 8) multiply_run<8>(own, row, column);
          for (; column + 2 <= own.columns; column += 2) multiply_run<2>(own, row, column);
          if (column < own.columns) multiply_run<1>(own, row, column);
        }
      }
    });
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t team, int thread) const {
    const index_t number = team * (threads / threads_each) + thread / threads_each;
    if (number >= units.count) return;
    const point<3> at = units.item_of_any(number).at;
    const small_product own = product(at[0]).tile_at(static_cast<int>(at[1]) * Side,
                                                     static_cast<int>(at[2]) * Side, Side);
    if (own.rows <= 0 || own.columns <= 0) return;
    if constexpr (Side == 1) {
      store(own, sum_of_element(own), 0, 0);
    } else {
      warp_tile<real, Side / 8> tile(own.rows, own.columns, thread % gpu::warp_size);
      tile.add_product(own.depth, reader(all.a, own.a), reader(all.b, own.b));
      tile.for_each([&](real sum, int row, int column)
                        SPANWISE_DETAIL_INLINE { store(own, sum, row, column); });
    }
  }
#endif

 private:
  SPANWISE_DETAIL_INLINE small_product product(index_t number) const {
    if (all.table != nullptr) return on_this_device{}(all.table)[number];
    small_product own = all.first;
    own.a.offset = number * all.steps[0];
    own.b.offset = number * all.steps[1];
    own.c.offset = number * all.steps[2];
    return own;
  }

  SPANWISE_DETAIL_INLINE static auto reader(const void* memory, small_matrix matrix) {
    // Memory that is never read may be null, so the offset is added only for a read.
    return [matrix, first = on_this_device{}(static_cast<const Input*>(memory))](
               int row, int column) SPANWISE_DETAIL_INLINE {
      return static_cast<real>((first + matrix.offset)[matrix.place(row, column)]);
    };
  }

  SPANWISE_DETAIL_INLINE void store(const small_product& own, real sum, int row, int column) const {
    // With no products to add, the contract starts from +0 whatever alpha is.
    const epilogue<real> finish{own.depth == 0 ? 1 : all.finish.alpha, all.finish.beta};
    const auto store_as = [&]<class Output>(Output* c) SPANWISE_DETAIL_INLINE {
      finish.store(on_this_device{}(c)[own.c.offset + own.c.place(row, column)], real{0} + sum,
                   all.bias, own.first_column + column);
    };
    if constexpr (!std::is_same_v<Input, real>)
      if (!all.widens) return store_as(static_cast<Input*>(all.c));
    store_as(static_cast<real*>(all.c));
  }

  template <int Width>
  SPANWISE_DETAIL_INLINE void multiply_run(const small_product& own, int row, int first) const {
    const auto a = reader(all.a, own.a), b = reader(all.b, own.b);
    real sums[Width] = {};
    for (int l = 0; l < own.depth; ++l)
      for (int j = 0; j < Width; ++j) sums[j] = math::fma(a(row, l), b(l, first + j), sums[j]);
    for (int j = 0; j < Width; ++j) store(own, sums[j], row, first + j);
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE real sum_of_element(const small_product& own) const {
    const auto a = reader(all.a, own.a), b = reader(all.b, own.b);
    real sum = 0;
#pragma unroll 1
    for (int first = 0; first < own.depth; first += tiny_side) {
      real left[tiny_side], right[tiny_side];  // All of these loads are in flight together.
#pragma unroll
      for (int i = 0; i < tiny_side; ++i) {
        left[i] = first + i < own.depth ? a(0, first + i) : -real{0};
        right[i] = first + i < own.depth ? b(first + i, 0) : 0;
      }
#pragma unroll
      for (int i = 0; i < tiny_side; ++i) sum = math::fma(left[i], right[i], sum);
    }
    return sum;
  }
#endif
};

template <class Input>
void start_small_products(queue_call& call, const small_products<arithmetic_t<Input>>& all) {
  const index_t side = larger(all.first.rows, all.first.columns);
  if (side <= tiny_side) return small_kernel<Input, 1>::start(call, all);
  if constexpr (builds_for_gpu && sizeof(Input) >= 4)
    if (side <= 8) return small_kernel<Input, 8>::start(call, all);
  small_kernel<Input, small_tile_side>::start(call, all);
}

}  // namespace spanwise::detail::portable_kernels
