// The ternary component's portable kernels. Their arguments are valid, and on the queue's device.
#pragma once

#include <spanwise/detail/contract/ternary_problem.hpp>
#include <spanwise/queue.hpp>

#include "offload/ternary/operand.hpp"

namespace spanwise::ternary::detail::portable {

/// Needs `problem.has_padded_levels()`, or a problem from `with_levels`.
void multiply_levels(const queue& q, const linear_problem& problem);
void copy_levels(const queue& q, const operand<2>& from, const operand<2>& to);

/// Applies RMSNorm if `epsilon` is positive, and then quantises if `result` is i8. `scales` gets a
/// value for each row: its activation scale, or else 1.
void transform_rows(const queue& q, const operand<2>& x, const operand<1>& gamma, float epsilon,
                    const operand<2>& result, float* scales);

double sum_of_magnitudes(const queue& q, const operand<2>& master);
void round_weights(const queue& q, const operand<2>& master, float factor,
                   const operand<2>& levels);

inline constexpr index_t max_features = 1024;

struct attention_problem {
  operand<4> queries, keys, values, result;  ///< By batch, token, head and feature.
  operand<3> mask;                           ///< May have no data. A shared one has the stride 0.
  operand<1> key_counts;                     ///< May have no data.
  float scale;
  bool causal;
};

/// How much of a problem one pass takes, so that its partial sums stay in a GPU's L2.
struct attention_pass {
  index_t sequences, tokens;
  index_t tiles, tile_floats;  ///< Their product is the size of the workspace.
};

attention_pass plan_attention(const attention_problem& problem);
void attention(const queue& q, const attention_problem& problem, const attention_pass& each,
               float* workspace);

/// What the codes of a BitNet-rs format mean, and how many share a scale.
struct code_book {
  float levels[4];
  int block_log2;

  constexpr index_t block() const { return index_t{1} << block_log2; }
};

void multiply_bytes(const queue& q, const operand<2>& a, const operand<2>& b, const operand<2>& c);
void choose_codes(const queue& q, const code_book& book, const operand<1>& values,
                  const operand<1>& packed, const operand<1>& scales);
void expand_codes(const queue& q, const code_book& book, const operand<2>& packed,
                  const operand<2>& scales, const operand<2>& values);
/// `scales` may be empty.
void multiply_codes(const queue& q, const code_book& book, const operand<2>& x,
                    const operand<2>& packed, const operand<2>& scales, const operand<2>& y);

}  // namespace spanwise::ternary::detail::portable
