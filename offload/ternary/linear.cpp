// The linear layer. A team owns a panel's outputs for a few tokens, and each of its threads one row
// and every 8th block of columns.
#include <spanwise/launch_teams.hpp>

#include "offload/ternary/kernels.hpp"
#include "offload/ternary/octets.hpp"

namespace spanwise::ternary::detail::portable {
namespace {

constexpr int team_tokens = 4, team_slices = 8;

/// Integers, unless the weights have block scales.
struct token_sums {
  std::int32_t exact[team_tokens];
  float scaled[team_tokens];
};

/// Adds one row's products over the group of columns from `first` on.
SPANWISE_DETAIL_INLINE inline void add_group(std::int32_t (&sums)[team_tokens],
                                             view<const std::uint32_t> panel, index_t row,
                                             view<const std::byte, 2> levels, index_t first) {
  using signed_bytes [[gnu::vector_size(16)]] = std::int8_t;
  four_words words;
  for (index_t w = 0; w < 4; ++w) words[w] = panel(first + w * panel_rows + row);
  for (int field = 0; field < 4; ++field) {
    four_words unpacked;
    for (int w = 0; w < 4; ++w) unpacked[w] = signed_weights(words[w], field);
    const auto weights = __builtin_bit_cast(signed_bytes, unpacked);
    SPANWISE_DETAIL_UNROLL_ON_GPU
    for (int token = 0; token < team_tokens; ++token) {
      if (token >= levels.extent(0)) break;
      const auto own = __builtin_bit_cast(
          signed_bytes, load_as<four_words>(levels(token, first + 16 * index_t{field})));
      std::int32_t sum = 0;
      for (int i = 0; i < 16; ++i) sum += own[i] * weights[i];
      sums[token] += sum;
    }
  }
}

}  // namespace

void multiply_levels(const queue& q, const linear_problem& problem) {
  const index_t m = problem.m, n = problem.n, columns = padded_columns(problem.k);
  const index_t panels = divide_up(n, panel_rows);
  const index_t blocks = problem.block_scales != nullptr ? divide_up(problem.k, block_columns) : 0;
  const operand<2> x{
      const_cast<void*>(problem.x), element_type::i8, {m, columns}, {problem.x_stride, 1}};
  const operand<2> y{problem.y, problem.y_type, {m, n}, {problem.y_stride, 1}};
  launch_teams(
      q, "ternary_linear", threads<team_slices, panel_rows>,
      args(overwrite(tiles(y.as<std::byte>(), {team_tokens, panel_rows * size_of(y.type)})),
           read(x.as<const std::byte>()), read(on_device(view(problem.x_scales, m))),
           read(on_device(view(problem.codes, panels, columns))),
           read(on_device(view(problem.row_scales, n))),
           read(on_device(view(problem.block_scales, n, blocks))),
           spanwise::detail::uncleared(scratch<token_sums, team_slices, panel_rows>())),
      [type = y.type](auto& team, point<2> tile, auto out, auto levels, auto token_scales,
                      auto codes, auto row_scales, auto block_scales, auto parts) {
        const range tokens{tile[0] * team_tokens, tile[0] * team_tokens + out.extent(0)};
        const range rows{tile[1] * panel_rows,
                         smaller((tile[1] + 1) * panel_rows, row_scales.size())};
        team.phase(
            args(overwrite(elements(parts)), read(codes.template slice<0>(tile[1])),
                 read(levels.part(tokens, all)), read(block_scales.part(rows, all))),
            [](point<2> at, token_sums& result, auto panel, auto own_levels, auto factors) {
              const index_t row = at[1];
              token_sums sums{};
              for (index_t block = at[0]; block * block_columns < panel.size();
                   block += team_slices) {
                std::int32_t own[team_tokens] = {};
                const index_t end = smaller((block + 1) * block_columns, panel.size());
                for (index_t first = block * block_columns; first < end; first += group_columns)
                  add_group(own, panel, row, own_levels, first);
                const float factor =
                    row < factors.extent(0) && block < factors.extent(1) ? factors(row, block) : 0;
                for (int token = 0; token < team_tokens; ++token) {
                  sums.exact[token] += own[token];
                  sums.scaled[token] += static_cast<float>(own[token]) * factor;
                }
              }
              result = sums;
            });
        team.phase(args(overwrite(tiles(out, {1, ternary_elements::bytes_of(type)})), read(parts),
                        read(token_scales.part(tokens)), read(row_scales.part(rows))),
                   [type, has_block_scales = !block_scales.empty()](point<2> at, auto to, auto sums,
                                                                    auto of_token, auto of_row) {
                     std::int32_t exact = 0;
                     float scaled = 0;
                     for (int slice = 0; slice < team_slices; ++slice) {
                       exact += sums(slice, at[1]).exact[at[0]];
                       scaled += sums(slice, at[1]).scaled[at[0]];
                     }
                     store_element(type, to.template slice<0>(0), 0,
                                   rescaled(has_block_scales ? scaled : static_cast<float>(exact),
                                            of_token(at[0]), of_row(at[1])));
                   });
      });
}

void copy_levels(const queue& q, const operand<2>& from, const operand<2>& to) {
  launch(
      q, "pad_levels",
      args(overwrite(elements(to.as<std::int8_t>())), read(elements(from.as<const std::int8_t>()))),
      [](point<2>, std::int8_t& out, std::int8_t in) { out = in; });
}

}  // namespace spanwise::ternary::detail::portable
