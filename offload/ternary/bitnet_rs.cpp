// The kernels of BitNet-rs.
#include <cmath>

#include <spanwise/launch_teams.hpp>

#include "offload/ternary/kernels.hpp"

namespace spanwise::ternary::detail::portable {
namespace {

/// Selects rather than indexes, which keeps the book in a GPU's registers.
float level_at(const code_book& book, view<const std::uint8_t> packed, index_t i) {
  const int code = packed(i / 4) >> i % 4 * 2;
  const float low = (code & 1) != 0 ? book.levels[1] : book.levels[0];
  const float high = (code & 1) != 0 ? book.levels[3] : book.levels[2];
  return (code & 2) != 0 ? high : low;
}

int code_for(const code_book& book, float value) {
  const bool is_ternary = book.levels[0] == 0;
  if (is_ternary) return value > 0.5F ? 1 : value < -0.5F ? 3 : 0;
  int best = 0;
  float least = std::fabs(value - book.levels[0]);
  for (int code = 1; code < 4; ++code) {
    if (const float distance = std::fabs(value - book.levels[code]); distance < least) {
      best = code;
      least = distance;
    }
  }
  return best;
}

}  // namespace

void multiply_bytes(const queue& q, const operand<2>& a, const operand<2>& b, const operand<2>& c) {
  launch(q, "matmul_i2s",
         args(overwrite(elements(c.as<float>())), read(a.as<const std::int8_t>()),
              read(b.as<const std::uint8_t>())),
         [](point<2> at, float& out, auto left, auto right) {
           std::int64_t total = 0;
           for (index_t l = 0; l < left.extent(1); ++l)
             total += std::int64_t{left(at[0], l)} * right(l, at[1]);
           out = static_cast<float>(total);
         });
}

void choose_codes(const queue& q, const code_book& book, const operand<1>& values,
                  const operand<1>& packed, const operand<1>& scales) {
  launch(q, "quantise",
         args(overwrite(elements(scales.as<float>())),
              overwrite(chunks(packed.as<std::uint8_t>(), book.block() / 4)),
              read(chunks(values.as<const float>(), book.block()))),
         [book](index_t, float& scale, auto bytes, auto block) {
           float largest = 0;
           for (index_t i = 0; i < block.size(); ++i)
             if (std::fabs(block(i)) > largest) largest = std::fabs(block(i));
           scale = largest > 1e-8F ? largest / 1.5F : 1;
           for (index_t byte = 0; byte < bytes.size(); ++byte) {
             int codes = 0;
             for (index_t i = 4 * byte; i < spanwise::detail::smaller(4 * byte + 4, block.size());
                  ++i)
               codes |= code_for(book, block(i) / scale) << i % 4 * 2;
             bytes(byte) = static_cast<std::uint8_t>(codes);
           }
         });
}

void expand_codes(const queue& q, const code_book& book, const operand<2>& packed,
                  const operand<2>& scales, const operand<2>& values) {
  launch(q, "dequantise",
         args(overwrite(elements(values.as<float>())), read(packed.as<const std::uint8_t>()),
              read(scales.as<const float>())),
         [book](point<2> at, float& out, auto codes, auto factors) {
           out = level_at(book, codes.template slice<0>(at[0]), at[1]) *
                 factors(at[0], at[1] >> book.block_log2);
         });
}

void multiply_codes(const queue& q, const code_book& book, const operand<2>& x,
                    const operand<2>& packed, const operand<2>& scales, const operand<2>& y) {
  constexpr int size = 32;
  launch_teams(
      q, "multiply_codes", threads<size>,
      args(overwrite(elements(y.as<float>())), read(x.as<const float>()),
           read(packed.as<const std::uint8_t>()), read(scales.as<const float>()),
           per_thread<float>()),
      [book](auto& team, point<2> at, auto out, auto inputs, auto codes, auto factors, auto sums) {
        team.phase(args(overwrite(sums), read(inputs.template slice<0>(at[0])),
                        read(codes.template slice<0>(at[1])), read(factors)),
                   [book, row = at[1]](index_t thread, float& sum, auto values, auto bytes,
                                       auto all_factors) {
                     sum = 0;
                     for (index_t j = thread; j < values.size(); j += size) {
                       const float factor =
                           all_factors.empty() ? 1 : all_factors(row, j >> book.block_log2);
                       sum += level_at(book, bytes, j) * factor * values(j);
                     }
                   });
        team.phase(args(overwrite(elements(out))),
                   [total = team.sum(sums)](index_t, float& to) { to = total; });
      });
}

}  // namespace spanwise::ternary::detail::portable
