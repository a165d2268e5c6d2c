// Adds many terms to a reproducible sum at once, with the bits of adding them one by one.
#include <spanwise/detail/collectives/buffered_terms.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

#include "src/operations/chosen_instruction_set.hpp"

namespace spanwise::detail {
namespace {

constexpr int most_lanes = 8;

template <class T, int Lanes>
struct vector_of {
  typedef T type __attribute__((vector_size(sizeof(T) * Lanes)));
};

/// Returns false, and adds nothing, if a term needs a higher level or is not finite.
template <int Lanes>
SPANWISE_DETAIL_INLINE inline bool add_in_vectors(buffered_sum& sum, int count) {
  using reals = typename vector_of<double, Lanes>::type;
  using words = typename vector_of<std::uint64_t, Lanes>::type;
  constexpr auto& rounders = binned_sum::rounders;
  using halves = typename vector_of<std::int32_t, 2 * Lanes>::type;
  constexpr std::uint64_t upper_size = std::uint64_t{INT32_MAX} << 32;
  const double scale = sum.scale();
  words bins[3] = {};
  halves largest{};
  for (int i = 0; i < count; i += Lanes) {
    reals units;
    std::memcpy(&units, &sum.terms[i], sizeof units);
    units *= scale;
    const reals first = units + rounders[0], rest = units - (first - rounders[0]);
    // The difference is exact, so this rounds what `add` does.
    const reals second = rest + rounders[1], third = rest + (rounders[1] + rounders[2] - second);
    const auto size = __builtin_bit_cast(halves, __builtin_bit_cast(words, units) & upper_size);
    largest = size > largest ? size : largest;
    bins[0] += __builtin_bit_cast(words, first);
    bins[1] += __builtin_bit_cast(words, second);
    bins[2] += __builtin_bit_cast(words, third);
  }
  std::int32_t most = 0;
  for (int half = 0; half < 2 * Lanes; ++half) most = std::max<std::int32_t>(most, largest[half]);
  if (most >= std::bit_cast<std::int64_t>(binned_sum::most_units) >> 32) return false;
  std::int64_t totals[3];
  for (int bin = 0; bin < 3; ++bin) {
    std::uint64_t total = -std::bit_cast<std::uint64_t>(rounders[bin]) * count;
    for (int lane = 0; lane < Lanes; ++lane) total += bins[bin][lane];
    totals[bin] = static_cast<std::int64_t>(total);
  }
  sum.add_to_bins(totals);
  return true;
}

bool add_with_any_processor(buffered_sum& sum, int count) { return add_in_vectors<2>(sum, count); }

#ifdef __x86_64__
[[gnu::target("avx2")]] bool add_with_avx2(buffered_sum& sum, int count) {
  return add_in_vectors<4>(sum, count);
}
[[gnu::target("avx512f")]] bool add_with_avx512(buffered_sum& sum, int count) {
  return add_in_vectors<most_lanes>(sum, count);
}
#endif

auto choose_adder() {
#ifdef __x86_64__
  const cpu::instruction_set set = cpu::choose_instruction_set();
  if (set == cpu::instruction_set::avx512) return add_with_avx512;
  if (set == cpu::instruction_set::avx2) return add_with_avx2;
#endif
  return add_with_any_processor;
}

}  // namespace

void add_buffered_terms(buffered_sum& sum, int count) {
  static const auto add = choose_adder();
  const int padded = (count + most_lanes - 1) / most_lanes * most_lanes;
  std::fill(sum.terms + count, sum.terms + padded, buffered_sum::term{});
  if (add(sum, padded)) return;
  // This raises the level, which can happen only some fifty times.
  for (int i = 0; i < count; ++i) sum.add(sum.terms[i].value);
}

}  // namespace spanwise::detail
