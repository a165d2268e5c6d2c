// The stream and the memory of the CUDA and HIP baselines, under one spelling.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

#include "bench/suite/workspace.hpp"

#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime.h>
#define BENCH_GPU(name) hip##name
#else
#include <cuda_runtime_api.h>
#define BENCH_GPU(name) cuda##name
#endif

namespace bench::baseline::gpu {

using status = BENCH_GPU(Error_t);

inline void check(status code, const char* action) {
  if (code == BENCH_GPU(Success)) return;
  throw std::runtime_error(std::string("could not ") + action + ": " +
                           BENCH_GPU(GetErrorString)(code));
}

inline BENCH_GPU(Stream_t) stream() {
  static const auto created = [] {
#ifndef __HIP_PLATFORM_AMD__
    // libomptarget has made waits sleep, which a CUDA program's do not.
    check(cudaSetDeviceFlags(cudaDeviceScheduleAuto), "restore the default way to wait");
#endif
    BENCH_GPU(Stream_t) handle = nullptr;
    check(BENCH_GPU(StreamCreateWithFlags)(&handle, BENCH_GPU(StreamNonBlocking)),
          "create a stream");
    return handle;
  }();
  return created;
}

inline void wait() {
  check(BENCH_GPU(GetLastError)(), "launch a kernel");
  check(BENCH_GPU(StreamSynchronize)(stream()), "finish a kernel");
}

inline void* allocate(std::size_t bytes) {
  void* data = nullptr;
  check(BENCH_GPU(Malloc)(&data, bytes), "allocate GPU memory");
  return data;
}

// Runs in destructors. A failure here is an earlier fault, which `wait` reports.
inline void release(void* data) { static_cast<void>(BENCH_GPU(Free)(data)); }

inline void transfer(void* to, const void* from, std::size_t bytes) {
  check(BENCH_GPU(MemcpyAsync)(to, from, bytes, BENCH_GPU(MemcpyDefault), stream()), "copy");
  wait();
}

inline constexpr memory_space device_space{allocate, release, transfer, transfer, wait};

/// Device memory that is kept between reps, so that no allocation is timed.
inline void* scratch(std::size_t bytes) {
  static void* data = nullptr;
  static std::size_t capacity = 0;
  if (bytes > capacity) {
    void* larger = allocate(bytes);
    release(data);
    data = larger;
    capacity = bytes;
  }
  return data;
}

/// Host memory that a kernel can write, which saves a copy for each result.
template <class T>
T* pinned_result() {
  static void* const data = [] {
    void* pinned = nullptr;
#ifdef __HIP_PLATFORM_AMD__
    check(hipHostMalloc(&pinned, sizeof(T)), "allocate pinned memory");
#else
    check(cudaMallocHost(&pinned, sizeof(T)), "allocate pinned memory");
#endif
    return pinned;
  }();
  return static_cast<T*>(data);
}

}  // namespace bench::baseline::gpu
