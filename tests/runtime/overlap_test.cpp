#include <set>

#include <spanwise/detail/memory/queue_call.hpp>

#include "tests/support/testing.hpp"

namespace {

using sw::index_t;
using sw::detail::footprint_of;
using sw::detail::use;

template <class T>
sw::view<T, 3, sw::layout_stride> arbitrary_box(T* memory) {
  return {memory + arbitrary(0, 30),
          {arbitrary(0, 4), arbitrary(1, 4), arbitrary(1, 3)},
          {arbitrary(0, 25), arbitrary(0, 12), arbitrary(0, 5)}};
}

template <class T>
std::multiset<const char*> bytes_of(const sw::view<T, 3, sw::layout_stride>& box) {
  std::multiset<const char*> bytes;
  for (index_t i = 0; i < box.size(); ++i) {
    const void* const element = &box(i % box.extent(0), i / box.extent(0) % box.extent(1),
                                     i / box.extent(0) / box.extent(1));
    for (std::size_t byte = 0; byte < sizeof(T); ++byte)
      bytes.insert(static_cast<const char*>(element) + byte);
  }
  return bytes;
}

bool is_refused(const auto& written, const auto& read) {
  sw::detail::footprint footprints[] = {footprint_of(sw::as_part(written), use::update),
                                        footprint_of(sw::as_part(read), use::read)};
  try {
    const sw::detail::queue_call call(test_queue(), "test", footprints);
    return false;
  } catch (const sw::error& refusal) {
    return refusal.code() == sw::errc::overlap;
  }
}

}  // namespace

TEST_CASE("the overlap check agrees with comparing every byte") {
  int refusals = 0, trials = 0;
  check_property(
      [&] {
        union {
          int words[200];
          short halves[400];
        } memory{};
        const auto written = arbitrary_box(memory.words);
        const auto agrees = [&](const auto& read) {
          const auto written_bytes = bytes_of(written), read_bytes = bytes_of(read);
          bool shared = false;
          for (const char* byte : written_bytes)
            shared = shared || written_bytes.count(byte) > 1 || read_bytes.contains(byte);
          refusals += shared ? 1 : 0;
          ++trials;
          return is_refused(written, read) == shared;
        };
        return agrees(arbitrary_box(memory.words)) && agrees(arbitrary_box(memory.halves));
      },
      2000);
  CHECK(refusals > trials / 5);
  CHECK(refusals < trials * 4 / 5);
}
