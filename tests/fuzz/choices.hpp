// What the fuzzers make of their bytes.
#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <span>

inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

class choices : public FuzzedDataProvider {
 public:
  using FuzzedDataProvider::FuzzedDataProvider;

  int below(int limit) { return ConsumeIntegralInRange(0, limit - 1); }
  bool rarely() { return below(32) == 31; }

  /// Near a power of two of either sign, where overflows are.
  std::int64_t wild() {
    const std::uint64_t near = (std::uint64_t{1} << below(64)) + below(5) - 2;
    return static_cast<std::int64_t>(below(4) == 3 ? -near : near);
  }

  /// Most calls should get past their first check.
  std::int64_t usually(std::int64_t value) { return rarely() ? wild() : value; }
  std::int32_t usually_32(int value) { return static_cast<std::int32_t>(usually(value)); }
};

/// The elements that a caller must really have in order to pass this shape: 0 if it is empty, or
/// breaks a documented limit. Nothing if it is valid, but too large to try.
inline std::optional<std::size_t> elements_behind(std::span<const std::int64_t> extents,
                                                  std::span<const std::int64_t> strides) {
  constexpr long double limit = 0x1p59L, most_tried = 1 << 14;
  long double count = 1, spanned = 1;
  bool is_empty = false;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    const long double extent = extents[axis], stride = strides[axis];
    if (extent < 0 || stride < 0 || extent * stride > limit) return 0;
    is_empty = is_empty || extent == 0;
    count *= extent;
    spanned += (extent - 1) * stride;
  }
  if (is_empty || count > limit) return 0;
  if (count > most_tried || spanned > most_tried) return std::nullopt;
  return static_cast<std::size_t>(spanned);
}
