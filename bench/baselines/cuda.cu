#include "bench/baselines/gpu_loops.cuh"

#include <cub/device/device_radix_sort.cuh>

#include "bench/baselines/all.hpp"
#include "bench/baselines/gpu_runtime_costs.cuh"
#include "bench/baselines/particles.hpp"

namespace bench::baseline::gpu {

const registration base_cuda(all<loops>("Base_CUDA", site::device, device_space));
const registration base_cuda_runtime(runtime_costs());

void radix_sort_pairs(index n, const std::uint32_t* keys, const std::uint32_t* values,
                      std::uint32_t* sorted_keys, std::uint32_t* sorted_values) {
  if (n > INT_MAX) throw std::length_error("the baseline sorts fewer than 2^31 pairs");
  with_scratch(n, [&](void* memory, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(memory, bytes, keys, sorted_keys, values, sorted_values,
                                           static_cast<int>(n), 0, 32, stream());
  });
}

const registration particles_cuda(particles_and_math<loops>("Base_CUDA", site::device, device_space,
                                                            sort_pairs<radix_sort_pairs>));

}  // namespace bench::baseline::gpu
