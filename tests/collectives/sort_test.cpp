#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

#include <spanwise/launch.hpp>
#include <spanwise/sort.hpp>

#include "tests/support/thread_counts.hpp"

namespace sort_test {

using sw::index_t;
using positions = std::vector<index_t>;

constexpr bool is_model = sw::detail::gpu_pass;
constexpr int trials = is_model ? 1 : 25;

/// Small, next to the end of a tile, or several tiles.
index_t arbitrary_size() {
  const index_t kind = arbitrary(0, 2);
  if (kind == 1) return 512 * arbitrary(1, 20) + arbitrary(-1, 1);
  return arbitrary(0, kind == 0 ? 70 : is_model ? 9'000 : 40'000);
}

/// Drawn from `distinct` values: the type's awkward ones first, and then any bits.
template <class Key>
std::vector<Key> varied_keys(index_t size, index_t distinct, std::uint64_t seed) {
  using limits = std::numeric_limits<Key>;
  const Key nan = limits::quiet_NaN(), zero = 0, infinity = limits::infinity();
  std::vector<Key> pool{zero,
                        Key(-zero),
                        nan,
                        Key(-nan),
                        limits::max(),
                        limits::lowest(),
                        Key(-1),
                        1,
                        infinity,
                        Key(-infinity),
                        limits::denorm_min(),
                        Key(-limits::denorm_min())};
  std::mt19937_64 random(seed);
  while (std::ssize(pool) < distinct) {
    const std::uint64_t bits = random();
    std::memcpy(&pool.emplace_back(), &bits, sizeof(Key));
  }
  std::vector<Key> keys(size);
  for (Key& key : keys) key = pool[random() % distinct];
  return keys;
}

template <class Key>
std::vector<Key> arbitrary_keys() {
  const index_t size = arbitrary_size(), distinct = index_t{1} << arbitrary(0, 16);
  return varied_keys<Key>(size, distinct, arbitrary(0, 999));
}

positions stable_order(index_t size, const std::function<bool(index_t, index_t)>& is_before) {
  positions order(size);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), is_before);
  return order;
}

template <class Key>
positions stable_order(const std::vector<Key>& keys) {
  return stable_order(std::ssize(keys), [&](index_t i, index_t j) {
    return keys[i] < keys[j] || (std::isnan(keys[j]) && !std::isnan(keys[i]));
  });
}

/// Compares bits, which tells the zeros and the NaNs apart.
template <class T>
bool is_in_order(const std::vector<T>& sorted, const std::vector<T>& given,
                 const positions& order) {
  for (std::size_t i = 0; i < order.size(); ++i)
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
    if (std::memcmp(&sorted[i], &given[order[i]], sizeof(T)) != 0) return false;
  return true;
}

template <class Value>
std::vector<Value> random_bytes(std::size_t size) {
  std::vector<Value> values(size);
  std::minstd_rand random;
  for (std::byte& byte : std::as_writable_bytes(std::span(values))) byte = std::byte(random() >> 8);
  return values;
}

positions entries_of(const sw::part_of<const index_t>& list) {
  positions entries(list.size());
  sw::launch(test_queue(), sw::args(sw::overwrite(sw::elements(entries)), sw::read(list)),
             [](index_t i, index_t& entry, auto all) { entry = all(i); });
  return entries;
}

template <class Key, class Value>
bool sorts_pairs(const sw::queue& q, const std::vector<Key>& keys, const positions& order,
                 bool in_place) {
  const std::vector<Value> values = random_bytes<Value>(keys.size());
  std::vector<Key> sorted_keys = in_place ? keys : std::vector<Key>(keys.size());
  std::vector<Value> sorted_values = in_place ? values : std::vector<Value>(keys.size());
  if (in_place) {
    sw::sort_by_key(q, sorted_keys, sorted_values);
  } else {
    sw::sort_by_key(q, keys, values, sorted_keys, sorted_values);
  }
  return is_in_order(sorted_keys, keys, order) && is_in_order(sorted_values, values, order);
}

template <class Key>
bool every_form_sorts(const std::vector<Key>& keys, bool in_place) {
  const sw::queue& q = test_queue();
  const positions order = stable_order(keys);
  std::vector<Key> sorted = in_place ? keys : std::vector<Key>(keys.size());
  sw::sort(q, in_place ? sorted : keys, sorted);
  return is_in_order(sorted, keys, order) && sorts_pairs<Key, int>(q, keys, order, in_place) &&
         entries_of(sw::sorted_order(q, keys).indices()) == order;
}

TEST_CASE_TEMPLATE("every form of sort agrees with std::stable_sort", Key, std::uint32_t,
                   std::int32_t, float, std::uint64_t, std::int64_t, double) {
  if (is_model && !full_tests() && !std::is_same_v<Key, float> &&
      !std::is_same_v<Key, std::int64_t>)
    return skip_because("the model of a GPU is slow");
  CHECK(every_form_sorts(varied_keys<Key>(5'200, 500, 1), true));
  for (index_t size = 0; size < (is_model ? 1 : 35); ++size)
    CHECK(every_form_sorts(varied_keys<Key>(size, 12, size), false));
  if (is_model && !full_tests()) return;
  check_property(
      [] {
        const bool in_place = arbitrary(0, 1) == 1;
        return every_form_sorts(arbitrary_keys<Key>(), in_place);
      },
      trials);
}

TEST_CASE_TEMPLATE("values of any size move with their keys", Value, double, std::array<char, 3>,
                   std::array<float, 5>) {
  const std::vector<float> keys = varied_keys<float>(4'100, 300, 1);
  for (const bool in_place : {false, true})
    CHECK(sorts_pairs<float, Value>(test_queue(), keys, stable_order(keys), in_place));
}

TEST_CASE("a large sort is right on any number of threads") {
  if (is_model) return skip_because("the model of a GPU is too slow");
  const auto keys = varied_keys<int>(full_tests() ? 20'000'003 : 300'007, 1 << 16, 2);
  const positions order = stable_order(keys);
  on_every_thread_count(
      [&](const sw::queue& q) { CHECK(sorts_pairs<int, int>(q, keys, order, true)); });
}

TEST_CASE("a sort takes stepped and misaligned parts, and leaves the rest") {
  const sw::queue& q = test_queue();
  auto table = sw::to_array(q, std::vector{3, 30, -1, 1, 10, -2, 3, 31, -3, 2, 20, -4});
  const auto rows = table.whole().reshaped(4, 3);
  sw::sort_by_key(q, rows.slice<1>(0), rows.slice<1>(1));
  CHECK(to_vector(table) == std::vector{1, 10, -1, 2, 20, -2, 3, 30, -3, 3, 31, -4});
  sw::sort(q, rows.slice<1>(2));
  CHECK(to_vector(table) == std::vector{1, 10, -4, 2, 20, -3, 3, 30, -2, 3, 31, -1});

  using pair = std::array<int, 2>;
  struct alignas(8) {
    int before = 7;
    pair values[3] = {{5, 6}, {1, 2}, {3, 4}};
  } odd;
  std::vector keys{9, 0, 4};
  sw::sort_by_key(q, keys, odd.values);
  CHECK(std::vector<pair>(odd.values, odd.values + 3) == std::vector<pair>{{1, 2}, {3, 4}, {5, 6}});
}

TEST_CASE_TEMPLATE("sort_into_bins gives the stable order and each bin's run", Key, int, index_t) {
  check_property(
      [] {
        const index_t bins = (index_t{1} << 4 * arbitrary(0, 4)) + arbitrary(0, 1);
        std::vector<Key> keys = arbitrary_keys<Key>();
        positions offsets(bins + 1);
        for (Key& key : keys) {
          key = static_cast<Key>((key % bins + bins) % bins);
          ++offsets[key + 1];
        }
        std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
        const sw::binning found = sw::sort_into_bins(test_queue(), keys, bins);
        return entries_of(found.order.indices()) == stable_order(keys) &&
               entries_of(found.offsets.offsets()) == offsets &&
               found.order.limit() == std::ssize(keys) &&
               found.offsets.spanned().end == std::ssize(keys);
      },
      trials);
}

TEST_CASE("the first key outside the bins is named, and the lists stay valid") {
  const sw::queue& q = test_queue();
  const auto keys = sw::to_array(q, std::vector{2, 1, -5, 3, 0});
  const sw::binning found = sw::sort_into_bins(q, keys, 3);
  check_error(
      sw::errc::kernel_failure,
      "sort_into_bins: item 2, argument 1: the key is -5; it must be at least 0 and below 3",
      [&] { q.wait(); });
  CHECK(entries_of(found.order.indices()) == positions{2, 3, 4, 1, 0});
  CHECK(entries_of(found.offsets.offsets()) == positions{0, 3, 4, 5});

  check_error(sw::errc::kernel_failure, "the key is 4294967296",
              [&] { sw::sort_into_bins(q, positions{0, index_t{1} << 32}, 3); });
  check_error(sw::errc::kernel_failure, "the key is 4294967295",
              [&] { sw::sort_into_bins(q, std::vector{~0U}, 3); });
  check_error(sw::errc::invalid_argument, "0 bins for 5 keys",
              [&] { sw::sort_into_bins(q, keys, 0); });
  CHECK(sw::sort_into_bins(q, positions{}, 0).offsets.size() == 0);
}

TEST_CASE("a sort refuses unequal sizes and overlaps, and changes nothing") {
  const sw::queue& q = test_queue();
  const std::vector given{5, 4, 3, 2, 1, 0};
  auto x = sw::to_array(q, given);
  check_error(sw::errc::invalid_argument, "4 keys but the values have 2",
              [&] { sw::sort_by_key(q, x.part({0, 4}), x.part({4, 6})); });
  check_error(sw::errc::invalid_argument, "6 keys but the sorted keys have 5",
              [&] { sw::sort(q, x, x.part({0, 5})); });
  check_error(sw::errc::overlap, "the sorted keys",
              [&] { sw::sort(q, x.part({0, 5}), x.part({1, 6})); });
  check_error(sw::errc::overlap, "the values", [&] { sw::sort_by_key(q, x, x); });
  CHECK(to_vector(x) == given);
}

}  // namespace sort_test
