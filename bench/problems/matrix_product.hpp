#pragma once

#include "bench/suite/verify.hpp"

namespace bench {

/// The reference for c = (alpha x) y, with x of side × depth and y of depth × side.
inline auto matrix_product(index side, index depth, double alpha) {
  return [=](const dataset& data) {
    const double *x = data.values("x"), *y = data.values("y");
    return expect_elements("c", side, side, depth, [=](index i, index j) {
      return accurate_sum(depth,
                          [=](index k) { return alpha * x[i * depth + k] * y[k * side + j]; });
    });
  };
}

}  // namespace bench
