// The cost of allocating device memory and releasing it again.
#include "bench/kernels/sections.hpp"

namespace bench::runtime_allocate {

constexpr char name[] = "Runtime_ALLOCATE";

/// The result that is verified: memory was given, and is aligned as CUDA's is.
inline bool is_usable_allocation(const void* memory) {
  return memory != nullptr && reinterpret_cast<std::uintptr_t>(memory) % 256 == 0;
}

#if BENCH_PROBLEM

problem define(index n) {
  return {.size = n,
          .buffers = {result("usable", 1, constant(0.0), checksum_share::plain)},
          .bytes_read = 0,
          .bytes_written = 0,
          .reference = [](const dataset&) { return expected_values{"usable", {1}}; }};
}

const registration added = add_kernel(name, define, {.reps = 2000, .size = 1 << 17, .position = 2});

#elif BENCH_CUDA

using namespace gpu;

rep baseline(pointer_workspace& data) {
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

const registration added = add_baseline(name, gpu::variant, baseline);

#elif BENCH_SPANWISE

rep prepare(array_workspace& data) {
  return [q = data.queue(), n = data.extent(), usable = data.result("usable")] {
    sw::array<double> values(q, n);  // Its first use gives it memory.
    const auto loan = sw::borrow_on_stream(q, sw::args(sw::overwrite(sw::elements(values))));
    *usable = is_usable_allocation(loan.get<0>().whole().data());
  };
}

const registration added = add_spanwise(name, "borrow", {{"default", prepare}});

#endif

}  // namespace bench::runtime_allocate
