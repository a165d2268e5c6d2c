// What the variants of the Ternary group need to know about its problems.
#pragma once

#include <vector>

#include "bench/suite/implementation.hpp"

namespace bench::ternary {

/// A power of two, like the activations' scale, so that quantising loses nothing and every variant
/// has one answer.
inline constexpr float weight_scale = 0x1p-6F;
inline constexpr float epsilon = 1e-5F;
inline constexpr index query_heads = 20, shared_heads = 5, head_features = 128;

/// y = x W', with offsets into the buffers "x", "w" (levels of n x k) and "y".
struct product {
  index m, k, n;
  index x = 0, w = 0, y = 0;
};

/// Each needs weights in memory of its own. A rep of Ternary_TOKEN is all of them. A rep of another
/// kernel is the next in turn, and there are so many that no cache holds their weights.
std::vector<product> products_of(const problem& definition, double bytes_per_weight);

inline bool is_whole_model(const problem& definition) { return definition.loops > 1; }

inline rep in_turn(std::vector<rep> products) {
  return [products = std::move(products), next = std::size_t{0}]() mutable {
    products[next++ % products.size()]();
  };
}

/// Of attention, whose shape has the batch as m and the keys as k.
inline bool is_token_major(const problem& definition) { return definition.shape.transpose_b; }

}  // namespace bench::ternary
