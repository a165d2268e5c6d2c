// As refusals.cpp, for sorts and append.
#include <spanwise/append.hpp>
#include <spanwise/sort.hpp>

namespace sw = spanwise;

void sorts(const sw::queue& q, sw::array<float>& keys) {
#if defined(SHORT_KEYS)  // keys are integers or floating-point numbers of 32 or 64 bits
  sw::sorted_order(q, sw::array<short>(q, 3));
#elif defined(FLOATING_BINS)  // the keys that choose a bin are integers
  sw::sort_into_bins(q, keys, 3);
#elif defined(CONST_KEYS)     // const or read-only memory cannot be written
  sw::sort(q, std::as_const(keys));
#else
  sw::sort(q, keys);
#endif
}

void appends(sw::array<float>& out) {
#if defined(NARROW_COUNT)  // count is a writable sw::index_t
  int count = 0;
#else
  sw::index_t count = 0;
#endif
  sw::append(out, 2, count);
}
