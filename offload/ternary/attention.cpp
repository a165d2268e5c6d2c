// Attention in two kernels. In the first, a team owns four query rows of one key/value head and a
// block of 128 keys, and records their weighted sums. The second joins each row's blocks in order
// with an online softmax. Scores never leave a team.
//
// A team that also looped over the blocks needed twice the registers, and so half as many ran.
#include <spanwise/item_resources.hpp>
#include <spanwise/launch_teams.hpp>

#include "offload/ternary/attention_steps.hpp"
#include "offload/ternary/kernels.hpp"

namespace spanwise::ternary::detail::portable {
namespace {

/// A pass's records fit in this, unless those of one token do not.
constexpr index_t pass_bytes = index_t{24} << 20;
constexpr int maxima = 8;  // Threads that share the search for a block's largest scores.

/// A key/value head's rows are its query heads' rows, by token and then head.
struct attention_shape {
  row_format queries, keys, values;
  index_t group, features, feature_tiles;
  float scale;
  bool causal;
  index_t tokens = 0, later_tokens = 0;  ///< In this pass, and after it.

  index_t octets() const { return divide_up(features, octet_size); }
  index_t record_width() const { return smaller(features, block_keys) + 2; }
  index_t tiles(index_t of_tokens) const {
    return divide_up(of_tokens * group, team_rows) * feature_tiles;
  }
};

/// The rows of a team. Past the last, it has the last again.
struct query_rows {
  index_t token[team_rows], head[team_rows];
  index_t visible[team_rows];  ///< How many keys each sees, before the mask.

  SPANWISE_DETAIL_INLINE constexpr query_rows(const attention_shape& shape, index_t first,
                                              index_t shared_head, index_t keys) {
    index_t own_token = first / shape.group, member = first - own_token * shape.group;
    for (int row = 0; row < team_rows; ++row) {
      token[row] = own_token;
      head[row] = shared_head * shape.group + member;
      visible[row] =
          shape.causal ? keys - shape.later_tokens - (shape.tokens - 1 - own_token) : keys;
      if (member + 1 < shape.group) {
        ++member;
      } else if (own_token + 1 < shape.tokens) {
        ++own_token;
        member = 0;
      }
    }
  }
};

/// `staged` is by element and then octet, so that a key's chains read different banks.
SPANWISE_DETAIL_INLINE inline void stage_queries(auto& team, const attention_shape& shape,
                                                 const query_rows& rows, auto queries,
                                                 auto staged) {
  team.phase(
      args(overwrite(elements(staged.flat())), read(queries)),
      [shape, rows](index_t place, per_row& out, auto all_rows) SPANWISE_DETAIL_INLINE {
        const auto octets = static_cast<unsigned>(shape.octets()), i = static_cast<unsigned>(place);
        const index_t feature = i % octets * octet_size + i / octets;
        const auto load_as_type = [&](element_type type) SPANWISE_DETAIL_INLINE {
          per_row own;
          SPANWISE_DETAIL_UNROLL_ON_GPU
          for (int row = 0; row < team_rows; ++row)
            own.values[row] = load_element(
                type, all_rows.template slice<0>(rows.token[row]).template slice<0>(rows.head[row]),
                feature);
          return own;
        };
        // One branch for all four loads, so that they overlap.
        out = feature >= shape.features                  ? per_row{}
              : shape.queries.type == element_type::f32  ? load_as_type(element_type::f32)
              : shape.queries.type == element_type::bf16 ? load_as_type(element_type::bf16)
                                                         : load_as_type(element_type::f16);
      });
}

SPANWISE_DETAIL_INLINE inline per_row score_of(const attention_shape& shape, const query_rows& rows,
                                               index_t key, view<const per_row> chains,
                                               view<const float, 2> mask) {
  per_row scores;
  SPANWISE_DETAIL_UNROLL_ON_GPU
  for (int row = 0; row < team_rows; ++row) {
    const float dot = (chains(0).values[row] + chains(1).values[row]) +
                      (chains(2).values[row] + chains(3).values[row]);
    const float offset = key >= rows.visible[row] ? hidden
                         : mask.empty()           ? 0
                                                  : mask(rows.token[row], key);
    scores.values[row] = offset == hidden ? hidden : dot * shape.scale + offset;
  }
  return scores;
}

/// Leaves exp(score - largest) in `weights`, and each row's largest score in every thread.
SPANWISE_DETAIL_INLINE inline void weigh_keys(auto& team, const attention_shape& shape,
                                              const query_rows& rows, index_t first_key,
                                              auto queries, auto keys, auto mask, auto chains,
                                              auto weights, auto candidates, auto largest) {
  team.phase(args(overwrite(slices<1>(chains.reshaped(score_chains, block_keys))), read(queries),
                  read(keys)),
             [format = shape.keys](index_t thread, auto out, auto own_queries, auto block)
                 SPANWISE_DETAIL_INLINE {
                   chain_scores(static_cast<int>(thread), out, own_queries, format, block);
                 });
  team.phase(
      args(overwrite(elements(weights)), read(slices<0>(chains.reshaped(block_keys, score_chains))),
           read(mask)),
      [shape, rows, first_key](index_t key, per_row& out, auto parts, auto offsets)
          SPANWISE_DETAIL_INLINE { out = score_of(shape, rows, first_key + key, parts, offsets); });
  // An item for each row of each candidate, which keeps a whole warp busy.
  team.phase(args(overwrite(elements(candidates)), read(weights)),
             [](point<2> at, float& out, auto scores) {
               out = largest_of(block_keys / maxima, [&](index_t i) {
                 return scores(i * maxima + at[0]).values[at[1]];
               });
             });
  team.phase(args(update(elements(weights)), overwrite(largest), read(candidates)),
             [](index_t, per_row& scores, per_row& own_largest, auto all) SPANWISE_DETAIL_INLINE {
               per_row own = scores;
               with_hardware_fma([&]() SPANWISE_DETAIL_INLINE {
                 for (int row = 0; row < team_rows; ++row) {
                   own_largest.values[row] =
                       largest_of(maxima, [&](index_t i) { return all(i, row); });
                   const float weight = spanwise::exp(own.values[row] - own_largest.values[row]);
                   own.values[row] = own.values[row] == hidden ? 0 : weight;
                 }
               });
               scores = own;
             });
}

/// A row of `record` has a sum for each feature, then the sum of the weights and the largest score.
SPANWISE_DETAIL_INLINE inline void sum_values(auto& team, const attention_shape& shape,
                                              index_t first_octet, auto values, auto weights,
                                              auto largest, auto chains, auto record) {
  const index_t octets = shape.octets() - first_octet;
  team.phase(args(overwrite(slices<1>(chains)), read(weights), read(values)),
             [format = shape.values, first_octet, octets](
                 index_t thread, auto out, auto own_weights, auto block) SPANWISE_DETAIL_INLINE {
               if (const index_t number = thread % block_octets; number < octets)
                 chain_values(static_cast<int>(thread / block_octets), first_octet + number, out,
                              own_weights, format, block);
             });
  team.phase(
      args(overwrite(slices<1>(record)), read(chains), read(largest)),
      [width = record.extent(1) - 2, octets](index_t column, auto out, auto parts,
                                             const per_row& own_largest) SPANWISE_DETAIL_INLINE {
        const bool is_feature = column < width && column / octet_size < octets;
        per_row sum{};
        for (index_t chain = 0; chain < value_chains; ++chain) {
          const per_row part = parts(is_feature ? column % octet_size : octet_size,
                                     chain * block_octets + (is_feature ? column / octet_size : 0));
          for (int row = 0; row < team_rows; ++row) sum.values[row] += part.values[row];
        }
        for (int row = 0; row < team_rows; ++row)
          out(row) = column > width ? own_largest.values[row] : sum.values[row];
      });
}

/// `records` is by sequence, tile of rows and features, block of keys, key/value head and row.
void record_blocks(const queue& q, const attention_problem& problem, const attention_shape& shape,
                   view<float, 6> records) {
  launch_teams(
      q, "attention", threads<block_keys>,
      args(overwrite(slices<0, 1, 2, 3>(on_device(records))),
           read(problem.queries.as<const std::byte>()), read(problem.keys.as<const std::byte>()),
           read(problem.values.as<const std::byte>()), read(problem.mask.as<const float>()),
           read(problem.key_counts.as<const std::int32_t>()),
           // One spare column spreads the chains' rows over the banks.
           spanwise::detail::uncleared(scratch<per_row, octet_size + 1, block_keys + 1>()),
           spanwise::detail::uncleared(scratch<per_row, block_keys>()),
           spanwise::detail::uncleared(scratch<float, maxima, team_rows>()),
           spanwise::detail::uncleared(scratch<per_row>(octet_size, shape.octets())),
           per_thread<per_row>(), per_thread<std::int32_t>(),
           failure("a key count is negative, or more than the keys that there are")),
      [shape](auto& team, point<4> at, auto record, auto queries, auto keys, auto values,
              auto masks, auto counts, auto chains, auto weights, auto candidates, auto staged,
              auto largest, auto count, auto fail) SPANWISE_DETAIL_INLINE {
        const index_t sequence = at[0], row_tile = at[1] / shape.feature_tiles, head = at[3];
        index_t filled = keys.extent(1);
        if (!counts.empty()) {
          team.phase(
              args(read(elements(counts.part({sequence, sequence + 1}))), update(count), fail),
              [filled](index_t, std::int32_t given, std::int32_t& own, auto report) {
                if (given < 0 || given > filled) return report();
                own = given;
              });
          filled = team.sum(count);
        }
        const query_rows rows(shape, row_tile * team_rows, head, filled);
        const range block{at[2] * block_keys,
                          smaller((at[2] + 1) * block_keys, rows.visible[team_rows - 1])};
        if (block.begin >= block.end)
          return team.phase(args(overwrite(slices<1>(record))), [](index_t, auto out) {
            for (int row = 0; row < team_rows; ++row) out(row) = 0;
          });

        const auto block_of = [&](auto whole) SPANWISE_DETAIL_INLINE {
          return whole.template slice<0>(sequence).template slice<1>(head).part(block, all);
        };
        stage_queries(team, shape, rows, queries.template slice<0>(sequence), staged);
        weigh_keys(team, shape, rows, block.begin, staged, block_of(keys),
                   masks.template slice<0>(sequence),
                   chains.flat().part({0, index_t{score_chains} * block_keys}), weights, candidates,
                   largest);
        sum_values(team, shape, (at[1] - row_tile * shape.feature_tiles) * block_octets,
                   block_of(values), weights, largest, chains.part(all, {0, block_keys}), record);
      });
}

void join_blocks(const queue& q, const operand<4>& result, const attention_shape& shape,
                 view<const float, 6> all_records) {
  launch(q, "attention_join",
         args(overwrite(tiles(result.as<std::byte>(), {1, 1, 1, size_of(result.type)})),
              read(on_device(all_records))),
         [shape, type = result.type](point<4> at, auto out, auto records) {
           constexpr int batch = spanwise::detail::gpu_pass ? 8 : 1;
           const index_t head = at[2] / shape.group, row = (at[1] - head) * shape.group + at[2];
           const index_t tile = row / team_rows * shape.feature_tiles + at[3] / block_keys;
           const index_t blocks = records.extent(2), width = records.extent(5) - 2;
           weighted_sum total{};
           const auto own = records.template slice<4>(row % team_rows)
                                .template slice<3>(head)
                                .template slice<1>(tile)
                                .template slice<0>(at[0]);
           weighted_sum next[batch];
           const auto load = [&](index_t first) SPANWISE_DETAIL_INLINE {
             SPANWISE_DETAIL_UNROLL_ON_GPU
             for (int i = 0; i < batch; ++i) {
               const index_t block = smaller(first + i, blocks - 1);
               next[i] = {own(block, width + 1), own(block, width), own(block, at[3] % block_keys)};
             }
           };
           with_hardware_fma([&]() SPANWISE_DETAIL_INLINE {
             // Loads for the next turn stay together. Within a turn, each would sink to its use.
             load(0);
             for (index_t first = 0; first < blocks; load(first += batch)) {
               SPANWISE_DETAIL_UNROLL_ON_GPU
               for (int i = 0; i < batch; ++i)
                 if (first + i < blocks) total.append(next[i]);
             }
           });
           store_element(type, out.template slice<0>(0).template slice<0>(0).template slice<0>(0),
                         0, total.mean());
         });
}

attention_problem pass_of(const attention_problem& all, range sequences, range tokens) {
  return {all.queries.cut(0, sequences).cut(1, tokens),
          all.keys.cut(0, sequences),
          all.values.cut(0, sequences),
          all.result.cut(0, sequences).cut(1, tokens),
          all.mask.cut(0, sequences).cut(1, tokens),
          all.key_counts.data != nullptr ? all.key_counts.cut(0, sequences) : all.key_counts,
          all.scale,
          all.causal};
}

attention_shape shape_of(const attention_problem& problem) {
  const index_t features = problem.queries.extents[3];
  return {row_format::of(problem.queries),
          row_format::of(problem.keys),
          row_format::of(problem.values),
          problem.queries.extents[2] / problem.keys.extents[2],
          features,
          divide_up(features, block_keys),
          problem.scale,
          problem.causal};
}

}  // namespace

attention_pass plan_attention(const attention_problem& problem) {
  const index_t batch = problem.queries.extents[0], all_tokens = problem.queries.extents[1];
  const index_t keys = problem.keys.extents[1], shared_heads = problem.keys.extents[2];
  const attention_shape shape = shape_of(problem);
  const index_t tile_floats =
      larger(divide_up(keys, block_keys), 1) * shared_heads * team_rows * shape.record_width();
  const index_t most_tiles = pass_bytes / index_t{sizeof(float)} / tile_floats;
  const index_t tokens =
      smaller(larger(most_tiles / shape.feature_tiles * team_rows / shape.group, 1), all_tokens);
  const index_t sequences = smaller(larger(most_tiles / shape.tiles(all_tokens), 1), batch);
  return {sequences, tokens, sequences * shape.tiles(tokens), tile_floats};
}

void attention(const queue& q, const attention_problem& problem, const attention_pass& each,
               float* workspace) {
  const index_t batch = problem.queries.extents[0], tokens = problem.queries.extents[1];
  const index_t keys = problem.keys.extents[1], shared_heads = problem.keys.extents[2];
  attention_shape shape = shape_of(problem);
  for (index_t sequence = 0; sequence < batch; sequence += each.sequences) {
    for (index_t token = 0; token < tokens; token += each.tokens) {
      const index_t sequences = smaller(each.sequences, batch - sequence);
      shape.tokens = smaller(each.tokens, tokens - token);
      shape.later_tokens = tokens - token - shape.tokens;
      const attention_problem pass =
          pass_of(problem, {sequence, sequence + sequences}, {token, token + shape.tokens});
      const index_t seen = larger(problem.causal ? keys - shape.later_tokens : keys, 1);
      const view<float, 6> records(workspace, sequences, shape.tiles(shape.tokens),
                                   divide_up(seen, block_keys), shared_heads, team_rows,
                                   shape.record_width());
      record_blocks(q, pass, shape, records);
      join_blocks(q, pass.result, shape, records);
    }
  }
}

}  // namespace spanwise::ternary::detail::portable
