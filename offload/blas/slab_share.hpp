// Moves a slab of an operand of any type and strides into scratch, by way of registers.
#pragma once

#include <bit>

#include <spanwise/launch_teams.hpp>

#include "offload/blas/operands.hpp"

namespace spanwise::detail::portable_kernels {

/// Whether the neighbours in memory of an operand, indexed by batch, k, and m or n, lie along k.
template <class T>
bool lies_along_k(const matrices<T>& operand) {
  return operand.extent(2) == 1 || operand.stride(1) < operand.stride(2);
}

/// One thread's elements of a slab of `Depth` values of k by `Width` of m or n. Neighbouring
/// threads take neighbours in memory, whichever way those lie.
template <class Input, int Threads, int Depth, int Width>
struct slab_share {
  static_assert(Threads % Depth == 0 && Threads % Width == 0 && Depth * Width % Threads == 0,
                "every thread must take one position in the same number of lines");
  static_assert(std::has_single_bit(unsigned{Threads}));
  static constexpr int count = Depth * Width / Threads;
  static constexpr int bits_of(unsigned power_of_two) { return std::countr_zero(power_of_two); }

  /// Starts the loads of the slab at `corner`. What lies outside `operand`, which is not empty,
  /// counts as zeros.
  SPANWISE_DETAIL_INLINE void load(view<const Input, 2, layout_stride> operand, point<2> corner,
                                   bool along_k, index_t thread) {
    // Shifts, as the compiler would call a 64-bit division here, and a call waits for all loads.
    const int length_bits = along_k ? bits_of(Depth) : bits_of(Width);
    const int step_bits = bits_of(Threads) - length_bits;
    const int line = static_cast<int>(thread) >> length_bits;
    const int position = static_cast<int>(thread) & ((1 << length_bits) - 1);
    const auto depth = static_cast<int>(smaller(operand.extent(0) - corner[0], Depth));
    const auto width = static_cast<int>(smaller(operand.extent(1) - corner[1], Width));
    const int lines_left = (along_k ? width : depth) - line;
    const bool has_any = position < (along_k ? depth : width) && lines_left > 0;
    inside = has_any ? ((lines_left - 1) >> step_bits) + 1 : 0;
    // Loads under a condition, or with an address of two products each, start far more slowly. So
    // this steps through memory, and stands still where it would leave the operand.
    const point<2> own = along_k ? point<2>{position, line} : point<2>{line, position};
    const Input* from = has_any ? &operand[corner + own] : operand.data();
    const index_t jump =
        inside > 1 ? (along_k ? operand.stride(1) : operand.stride(0)) << step_bits : 0;
    const auto walk = [&](int steps) SPANWISE_DETAIL_INLINE {
      SPANWISE_DETAIL_UNROLL_ON_GPU
      for (int i = 0; i < count; ++i) {
        values[i] = *from;
        from += i + 1 < steps ? jump : 0;
      }
    };
    // Only at an edge does a thread stop partway. Elsewhere a constant count removes the tests.
    inside == count || inside <= 1 ? walk(count) : walk(inside);
  }

  /// A phase in which the team's `shares` fill the first `Width` columns of `padded`.
  SPANWISE_DETAIL_INLINE static void store(auto& team, auto shares, auto padded, bool along_k) {
    const auto fill = [&](auto lines, index_t length) SPANWISE_DETAIL_INLINE {
      team.phase(args(overwrite(strided(lines, {Threads / length, length})), read(shares)),
                 [](auto, auto to, const slab_share& own) SPANWISE_DETAIL_INLINE {
                   using real = typename decltype(to)::value_type;
                   const auto copy = [&](int limit) SPANWISE_DETAIL_INLINE {
                     SPANWISE_DETAIL_UNROLL_ON_GPU
                     for (int i = 0; i < count; ++i)
                       to(i, 0) = i < limit ? static_cast<real>(own.values[i]) : 0;
                   };
                   // Away from the edges, the constant removes the tests.
                   own.inside == count ? copy(count) : copy(own.inside);
                 });
    };
    // A strided layout numbers its items along the last axis, whatever the order in memory.
    const auto slab = padded.part(all, {0, Width});
    along_k ? fill(slab.transposed().every(1, 1), Depth) : fill(slab.every(1, 1), Width);
  }

  Input values[count];
  int inside;  ///< How many of them are the operand's.
};

}  // namespace spanwise::detail::portable_kernels
