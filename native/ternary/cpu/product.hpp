// The SIMD kernels, written once for every instruction set. Threads share out panels and tokens,
// and read each panel's codes in memory order. The sums are exact in 32 bits, and are rescaled in
// f32.
//
// The including file defines SPANWISE_SIMD_TARGET as the attribute that enables its instructions,
// since a compiler flag would also reach the standard library's inline functions. Its `Isa` has:
//   words, partial   vector types: of packed words, and of one step's sums, which may be 16-bit;
//   add              adds to a partial the products of codes and levels, four bytes to a word;
//   widened          a partial as 32-bit sums;
//   tokens, chains   how many tokens share the unpacking, and how many partials hide add's latency.
#pragma once

#include <algorithm>
#include <cstring>

#include <spanwise/float16.hpp>

#include "native/ternary/cpu/kernels.hpp"

#define SPANWISE_SIMD_INLINE SPANWISE_SIMD_TARGET __attribute__((always_inline)) static inline

namespace spanwise::ternary::detail::cpu {

template <class Isa>
struct product {
  using words = typename Isa::words;
  static constexpr int lanes = sizeof(words) / 4, vectors = panel_rows / lanes;

  template <class T>
  SPANWISE_SIMD_INLINE float quantise(const T* __restrict row, std::int64_t k,
                                      std::int8_t* __restrict levels) {
    std::int32_t largest = 0;
    for (std::int64_t j = 0; j < k; ++j) {
      const auto magnitude = static_cast<std::int32_t>(magnitude_bits(static_cast<float>(row[j])));
      largest = magnitude > largest ? magnitude : largest;
    }
    const float scale = activation_scale(largest);
    for (std::int64_t j = 0; j < k; ++j)
      levels[j] = nearest_level(static_cast<float>(row[j]) * scale);
    return scale;
  }

  SPANWISE_SIMD_TARGET static void make_levels(const linear_problem& problem, std::int64_t token,
                                               const token_levels& to) {
    const std::int64_t k = problem.k, columns = padded_columns(k);
    const std::int64_t first = k == 0 ? 0 : token * problem.x_stride;  // An empty x may be null.
    std::int8_t* const levels = to.levels + token * columns;
    if (problem.x_type == element_type::f32) {
      to.scales[token] = quantise(static_cast<const float*>(problem.x) + first, k, levels);
    } else if (problem.x_type == element_type::bf16) {
      to.scales[token] = quantise(static_cast<const bf16*>(problem.x) + first, k, levels);
    } else if (problem.x_type == element_type::f16) {
      to.scales[token] = quantise(static_cast<const f16*>(problem.x) + first, k, levels);
    } else {
      std::copy_n(static_cast<const std::int8_t*>(problem.x) + first, k, levels);
      to.scales[token] = problem.x_scales[token];
    }
    std::fill(levels + k, levels + columns, 0);
    std::int32_t sum = 0;
    for (std::int64_t j = 0; j < columns; ++j) sum += levels[j];
    to.sums[token] = sum;
  }

  /// The sums of levels times codes. They may wrap round, and are right again once the sum of the
  /// levels is taken off.
  template <int Tokens>
  SPANWISE_SIMD_INLINE void sum_panel(const std::uint32_t* panel, const std::int8_t* levels,
                                      std::int64_t columns, words (&sums)[Tokens][vectors]) {
    constexpr int chains = Tokens == 1 ? Isa::chains : 1;
    for (std::int64_t step = 0; step < columns; step += step_columns) {
      typename Isa::partial partials[Tokens][vectors][chains] = {};
#pragma GCC unroll 1
      for (std::int64_t quarter = 0; quarter < step_columns / 16; ++quarter) {
        const std::uint32_t* const codes = panel + step + quarter * panel_rows;
        const std::int8_t* const own =
            levels + step + quarter / 4 * group_columns + quarter % 4 * 4;
        __builtin_prefetch(codes + prefetch_words);
#pragma GCC unroll 4
        for (std::int64_t field = 0; field < 4; ++field) {
#pragma GCC unroll 4
          for (std::int64_t v = 0; v < vectors; ++v) {
            words packed;
            std::memcpy(&packed, codes + v * lanes, sizeof packed);
#pragma GCC unroll 16
            for (int token = 0; token < Tokens; ++token) {
              std::uint32_t four;
              std::memcpy(&four, own + token * columns + 16 * field, sizeof four);
              auto& partial = partials[token][v][field % chains];
              partial = Isa::add(partial, packed >> 2 * field & field_mask, words{} + four);
            }
          }
        }
      }
#pragma GCC unroll 64
      for (int i = 0; i < Tokens * vectors * chains; ++i)
        sums[i / chains / vectors][i / chains % vectors] +=
            Isa::widened(partials[i / chains / vectors][i / chains % vectors][i % chains]);
    }
  }

  SPANWISE_SIMD_TARGET static void store(const linear_problem& problem, const token_levels& tokens,
                                         std::int64_t token, std::int64_t row, const words* sums) {
    std::uint32_t each[panel_rows];
    std::memcpy(each, sums, sizeof each);
    float values[panel_rows];
    for (int i = 0; i < panel_rows; ++i)
      values[i] =
          rescaled(static_cast<float>(static_cast<std::int32_t>(each[i] - tokens.sums[token])),
                   tokens.scales[token], problem.row_scales[row + i]);
    const std::int64_t count = std::min<std::int64_t>(panel_rows, problem.n - row);
    const std::int64_t first = token * problem.y_stride + row;
    if (problem.y_type == element_type::f32) {
      std::copy_n(values, count, static_cast<float*>(problem.y) + first);
    } else if (problem.y_type == element_type::bf16) {
      for (int i = 0; i < count; ++i) static_cast<bf16*>(problem.y)[first + i] = bf16(values[i]);
    } else {
      for (int i = 0; i < count; ++i) static_cast<f16*>(problem.y)[first + i] = f16(values[i]);
    }
  }

  /// Takes `Tokens` at a time while they last, and returns the first that is left.
  template <int Tokens>
  SPANWISE_SIMD_INLINE std::int64_t multiply_tokens(const linear_problem& problem,
                                                    const token_levels& tokens, std::int64_t panel,
                                                    std::int64_t token, std::int64_t end) {
    const std::int64_t columns = padded_columns(problem.k);
    for (; token + Tokens <= end; token += Tokens) {
      words sums[Tokens][vectors] = {};
      sum_panel(problem.codes + panel * columns, tokens.levels + token * columns, columns, sums);
      for (int i = 0; i < Tokens; ++i)
        store(problem, tokens, token + i, panel * panel_rows, sums[i]);
    }
    return token;
  }

  SPANWISE_SIMD_TARGET static void multiply(const linear_problem& problem,
                                            const token_levels& tokens, std::int64_t unit) {
    const std::int64_t panels = divide_up(problem.n, panel_rows), panel = unit % panels;
    const std::int64_t first = unit / panels * unit_tokens,
                       end = std::min(first + unit_tokens, problem.m);
    multiply_tokens<1>(problem, tokens, panel,
                       multiply_tokens<Isa::tokens>(problem, tokens, panel, first, end), end);
  }

  static constexpr kernel_set kernels(const char* name) { return {name, make_levels, multiply}; }

 private:
  /// Hardware prefetchers stop at each page's end.
  static constexpr int prefetch_words = 512;
};

}  // namespace spanwise::ternary::detail::cpu
