#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bench/suite/index.hpp"

namespace bench {

/// `batches` products of an m × k and a k × n matrix, all row-major unless transposed.
struct gemm_shape {
  index m = 0, k = 0, n = 0;
  index batches = 1;
  bool transpose_a = false, transpose_b = false;

  bool operator==(const gemm_shape&) const = default;
};

/// The spelling that `parse_shapes` reads, such as "64x128x32" or "32x32x32:tn:100".
std::string to_string(const gemm_shape& shape);

/// Reads the words of --shapes: shapes, "standard" and "random". Drops repeats.
std::vector<gemm_shape> parse_shapes(const std::vector<std::string>& words, std::uint64_t seed);

}  // namespace bench
