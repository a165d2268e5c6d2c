// One thread's work in each phase of attention over a block of keys.
//
// Four query rows share each load of a key or a value. The order of every sum depends only on a
// key's number and a feature's, so a row's bits do not depend on the rows beside it.
#pragma once

#include <cmath>

#include <spanwise/math.hpp>

#include "offload/hardware_fma.hpp"
#include "offload/ternary/octets.hpp"

namespace spanwise::ternary::detail::portable {

using spanwise::detail::with_hardware_fma;

inline constexpr int team_rows = 4;
inline constexpr int block_keys = 128;  ///< Also the team's threads, and its output features.
inline constexpr int score_chains = 4;  ///< Threads that share a key, each taking every 4th octet.
inline constexpr int value_chains = 8;  ///< Threads that share an octet, each taking every 8th key.
inline constexpr int block_octets = block_keys / octet_size;
inline constexpr float hidden = -__builtin_inff();

struct alignas(16) per_row {
  float values[team_rows];
};

/// A softmax-weighted sum over some keys, for one feature.
struct weighted_sum {
  float largest;  ///< Of the scores. The weights are exp(score - largest).
  float weights;  ///< Their sum, which is 0 if and only if every key was hidden.
  float values;

  /// Takes in the next keys.
  SPANWISE_DETAIL_INLINE void append(const weighted_sum& next) {
    const bool grows = next.weights != 0 && (weights == 0 || next.largest > largest);
    const weighted_sum high{grows ? next.largest : largest, grows ? next.weights : weights,
                            grows ? next.values : values};
    const weighted_sum low{grows ? largest : next.largest, grows ? weights : next.weights,
                           grows ? values : next.values};
    const float factor = spanwise::exp(low.weights == 0 ? 0 : low.largest - high.largest);
    *this = {high.largest, std::fma(low.weights, factor, high.weights),
             std::fma(low.values, factor, high.values)};
  }

  float mean() const { return weights == 0 ? 0 : values / weights; }
};

/// How many of a reader's octets a thread keeps in flight: 128 bytes on a GPU.
template <class Reader>
inline constexpr int octets_in_flight = sizeof(typename Reader::fetched) == 16 ? 8 : 4;

/// Past the block's last key, that key again: its score will be hidden.
SPANWISE_DETAIL_INLINE inline byte_row row_of(view<const std::byte, 2> block, int key) {
  const int last = static_cast<int>(block.extent(0)) - 1;
  return block.slice<0>(key < last ? key : last);
}

/// One chain of the dot products of 4 keys, 32 apart. `queries` is by element and then octet.
SPANWISE_DETAIL_INLINE inline void chain_scores(int thread, view<per_row, 1, layout_stride> out,
                                                view<const per_row, 2> queries, row_format format,
                                                view<const std::byte, 2> keys) {
  const int octets = static_cast<int>(queries.extent(1));
  per_row sums[score_chains] = {};
  with_hardware_fma([&]() SPANWISE_DETAIL_INLINE {
    with_reader(format, [&]<class Reader>(Reader reader) SPANWISE_DETAIL_INLINE {
      constexpr int batch = octets_in_flight<Reader> / score_chains;
      for (int first = thread % score_chains; first < octets; first += batch * score_chains) {
        typename Reader::fetched raw[batch][score_chains];
        SPANWISE_DETAIL_UNROLL_ON_GPU
        for (int i = 0; i < batch * score_chains; ++i) {
          const int number = first + i % batch * score_chains, key = i / batch;
          raw[i % batch][key] =
              reader.fetch(row_of(keys, (key * block_keys + thread) / score_chains),
                           number < octets ? number : first);
        }
        SPANWISE_DETAIL_UNROLL_ON_GPU
        for (int i = 0; i < batch; ++i) {
          const int number = first + i * score_chains;
          per_row next[score_chains];
          for (int key = 0; key < score_chains; ++key) next[key] = sums[key];
          SPANWISE_DETAIL_UNROLL_ON_GPU
          for (int e = 0; e < octet_size; ++e) {
            const per_row query = queries(e, number < octets ? number : first);
            SPANWISE_DETAIL_UNROLL_ON_GPU
            for (int key = 0; key < score_chains; ++key)
              for (int row = 0; row < team_rows; ++row)
                next[key].values[row] =
                    std::fma(query.values[row], Reader::widened(raw[i][key]).values[e],
                             next[key].values[row]);
          }
          // A select, since the compiler would move the loads into a branch.
          for (int key = 0; key < score_chains; ++key)
            for (int row = 0; row < team_rows; ++row)
              sums[key].values[row] =
                  number < octets ? next[key].values[row] : sums[key].values[row];
        }
      }
    });
  });
  for (int key = 0; key < score_chains; ++key) out(key) = sums[key];
}

/// Of `score(0)` to `score(count - 1)`, leaving out NaN.
SPANWISE_DETAIL_INLINE inline float largest_of(index_t count, const auto& score) {
  float largest = hidden;
  for (index_t i = 0; i < count; ++i) largest = score(i) > largest ? score(i) : largest;
  return largest;
}

/// One chain of the weighted sums of an octet of features; then that chain's sum of the weights.
/// A weight of 0 skips its value, which may be anything.
SPANWISE_DETAIL_INLINE inline void chain_values(int chain, index_t number,
                                                view<per_row, 1, layout_stride> out,
                                                view<const per_row> weights, row_format format,
                                                view<const std::byte, 2> values) {
  octet sums[team_rows] = {};
  per_row total{};
  with_hardware_fma([&]() SPANWISE_DETAIL_INLINE {
    with_reader(format, [&]<class Reader>(Reader reader) SPANWISE_DETAIL_INLINE {
      constexpr int batch = octets_in_flight<Reader>;
      for (int first = chain; first < values.extent(0); first += batch * value_chains) {
        typename Reader::fetched raw[batch];
        SPANWISE_DETAIL_UNROLL_ON_GPU
        for (int i = 0; i < batch; ++i)
          raw[i] = reader.fetch(row_of(values, first + i * value_chains), number);
        SPANWISE_DETAIL_UNROLL_ON_GPU
        for (int i = 0; i < batch; ++i) {
          const per_row own = weights(first + i * value_chains);
          const octet value = Reader::widened(raw[i]);
          SPANWISE_DETAIL_UNROLL_ON_GPU
          for (int row = 0; row < team_rows; ++row) {
            const float weight = own.values[row];
            total.values[row] += weight;
            for (int e = 0; e < octet_size; ++e) {
              float& sum = sums[row].values[e];
              sum = weight != 0 ? std::fma(weight, value.values[e], sum) : sum;
            }
          }
        }
      }
    });
  });
  SPANWISE_DETAIL_UNROLL_ON_GPU
  for (int e = 0; e < octet_size; ++e)
    out(e) = {{sums[0].values[e], sums[1].values[e], sums[2].values[e], sums[3].values[e]}};
  out(octet_size) = total;
}

}  // namespace spanwise::ternary::detail::portable
