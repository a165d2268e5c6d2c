#include "bench/baselines/gpu_loops.cuh"

#include "bench/baselines/all.hpp"
#include "bench/baselines/gpu_runtime_costs.cuh"

namespace bench::baseline::gpu {

const registration base_cuda(all<loops>("Base_CUDA", site::device, device_space));
const registration base_cuda_runtime(runtime_costs());

}  // namespace bench::baseline::gpu
