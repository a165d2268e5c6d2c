// A stable sort of random 32-bit keys with 32-bit values.
#include "bench/kernels/sections.hpp"

#if BENCH_CUDA
#include <cub/device/device_radix_sort.cuh>
#endif

namespace bench::particles_sort {

constexpr char name[] = "Particles_SORT";

#if BENCH_PROBLEM

problem define(index n) {
  const auto key = [](index i) { return static_cast<std::uint32_t>(random_bits(1, i)); };
  const auto position = [](index i) { return static_cast<std::uint32_t>(i); };
  return {.size = n,
          .label = "32_bit_pairs",
          .buffers = {input("keys", n, tabulate(key)), input("values", n, tabulate(position)),
                      output("sorted_keys", n, constant(std::uint32_t{0})),
                      output("sorted_values", n, constant(std::uint32_t{0}))},
          .tolerance = 0};
}

const registration added =
    add_kernel(name, define, {.reps = 5, .size = large_size, .position = 1, .is_everyday = true});

#elif BENCH_HOST || BENCH_CUDA

template <auto Sort>
rep baseline(pointer_workspace& data) {
  const auto words = [&](const char* array) { return data.pointer<std::uint32_t>(array); };
  return [n = data.extent(), keys = words("keys"), values = words("values"),
          sorted_keys = words("sorted_keys"), sorted_values = words("sorted_values")] {
    Sort(n, keys, values, sorted_keys, sorted_values);
  };
}

#if BENCH_HOST

static void stable_sort_pairs(index n, const std::uint32_t* keys, const std::uint32_t* values,
                              std::uint32_t* sorted_keys, std::uint32_t* sorted_values) {
  std::vector<std::pair<std::uint32_t, index>> placed(n);  // Positions break the ties.
  for (index i = 0; i < n; ++i) placed[i] = {keys[i], i};
  std::sort(placed.begin(), placed.end());
  for (index i = 0; i < n; ++i) {
    sorted_keys[i] = placed[i].first;
    sorted_values[i] = values[placed[i].second];
  }
}

const registration added = add_baseline(name, host::base_seq, baseline<stable_sort_pairs>);

#else

void radix_sort_pairs(index n, const std::uint32_t* keys, const std::uint32_t* values,
                      std::uint32_t* sorted_keys, std::uint32_t* sorted_values) {
  if (n > INT_MAX) throw std::length_error("the baseline sorts fewer than 2^31 pairs");
  gpu::with_scratch(n, [&](void* memory, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(memory, bytes, keys, sorted_keys, values, sorted_values,
                                           static_cast<int>(n), 0, 32, gpu::stream());
  });
}

const registration added = add_baseline(name, gpu::variant, baseline<radix_sort_pairs>);

#endif

#elif BENCH_SPANWISE

rep prepare(array_workspace& data) {
  const auto words = [&](const char* array) { return data.part<std::uint32_t>(array); };
  return [q = data.queue(), keys = words("keys"), values = words("values"),
          sorted_keys = words("sorted_keys"), sorted_values = words("sorted_values")] {
    sw::sort_by_key(q, keys, values, sorted_keys, sorted_values);
  };
}

const registration added = add_spanwise(name, "sort", {{"default", prepare}});

#endif

}  // namespace bench::particles_sort
