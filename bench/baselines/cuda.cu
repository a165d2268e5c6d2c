#include "bench/baselines/gpu_loops.cuh"

#include "bench/baselines/all.hpp"

namespace bench::baseline::gpu {

const registration base_cuda(all<loops>("Base_CUDA", site::device, device_space));

}  // namespace bench::baseline::gpu
