// The Runtime group's baselines.
#pragma once

#include <cstdint>

#include "bench/baselines/gpu_loops.cuh"
#include "bench/baselines/stream.hpp"

namespace bench::baseline::gpu {

inline rep allocate_and_release(pointer_workspace& data) {
  // As any code that allocates in its time loop would, keep the pool from shrinking at each wait.
  cudaMemPool_t pool = nullptr;
  std::uint64_t kept_bytes = UINT64_MAX;
  check(cudaDeviceGetDefaultMemPool(&pool, 0), "find the memory pool");
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes),
        "set the pool's threshold");
  return [usable = data.result("usable"), bytes = data.extent() * sizeof(double)] {
    void* memory = nullptr;
    check(cudaMallocAsync(&memory, bytes, stream()), "allocate");
    *usable = is_usable_allocation(memory);
    check(cudaFreeAsync(memory, stream()), "release");
  };
}

inline rep copying(void* to, const void* from, index count, cudaMemcpyKind direction) {
  return [=] {
    check(cudaMemcpy(to, from, count * sizeof(double), direction), "copy");
    // From pageable memory it may return before the last piece has arrived.
    check(cudaStreamSynchronize(nullptr), "finish a copy");
  };
}

inline rep upload(pointer_workspace& data) {
  return copying(data.pointer("copy"), data.initial().values("source"), data.extent(),
                 cudaMemcpyHostToDevice);
}

inline rep download(pointer_workspace& data) {
  return copying(data.result("copy"), data.pointer("source"), data.extent(),
                 cudaMemcpyDeviceToHost);
}

inline std::vector<implementation> runtime_costs() {
  const auto variant = [](const char* kernel, rep (*prepare)(pointer_workspace&)) {
    return over_pointers(kernel, "Base_CUDA", site::device, device_space, prepare);
  };
  return {variant("Runtime_LAUNCH", triad<loops>),
          variant("Runtime_ALLOCATE", allocate_and_release), variant("Runtime_UPLOAD", upload),
          variant("Runtime_DOWNLOAD", download)};
}

}  // namespace bench::baseline::gpu
