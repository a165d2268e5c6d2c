#include "bench/baselines/gpu_loops.cuh"

#include "bench/baselines/all.hpp"

namespace bench::baseline::gpu {

const registration base_hip(all<loops>("Base_HIP", site::device, device_space));

}  // namespace bench::baseline::gpu
