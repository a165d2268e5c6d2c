// PTX for shared memory, from sm_80 on: barriers, asynchronous copies and matrix loads.
#pragma once

#include <cstdint>

#include "native/gpu/platform.cuh"

namespace spanwise::detail::native_gpu {

/// An address in shared memory, as PTX takes it.
using shared_address = std::uint32_t;

__device__ inline shared_address address_of(const void* shared) {
  return static_cast<shared_address>(__cvta_generic_to_shared(shared));
}

// A barrier here is an mbarrier: 8 bytes of shared memory that count arrivals. Each time all have
// arrived, a phase ends and the barrier starts afresh.

__device__ inline void initialise_barrier(shared_address barrier, int arrivals) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals) : "memory");
}

__device__ inline void arrive(shared_address barrier) {
  asm volatile("{ .reg .b64 state; mbarrier.arrive.shared.b64 state, [%0]; }" ::"r"(barrier)
               : "memory");
}

/// Returns once the barrier's latest phase of this parity has ended.
__device__ inline void wait_for_phase(shared_address barrier, unsigned parity) {
#if __CUDA_ARCH__ >= 900
#define SPANWISE_POLL "mbarrier.try_wait.parity.shared.b64 done, [%0], %1;"
#else
#define SPANWISE_POLL \
  "mbarrier.test_wait.parity.shared.b64 done, [%0], %1; @!done nanosleep.u32 20;"
#endif
  asm volatile("{ .reg .pred done; again: " SPANWISE_POLL " @!done bra again; }" ::"r"(barrier),
               "r"(parity)
               : "memory");
#undef SPANWISE_POLL
}

/// Starts an asynchronous copy of 16 bytes.
__device__ inline void start_copy_of_16(void* to, const void* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address_of(to)), "l"(from)
               : "memory");
}

__device__ inline void wait_for_own_copies() { asm volatile("cp.async.wait_all;" ::: "memory"); }

/// Loads four 8 x 8 matrices of 16-bit values. Lane l gives the address of a row of matrix l / 8.
__device__ __forceinline__ void load_matrices(unsigned (&to)[4], shared_address row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
               : "r"(row));
}

/// The same, with each matrix transposed.
__device__ __forceinline__ void load_transposed_matrices(unsigned (&to)[4], shared_address row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
               : "r"(row));
}

}  // namespace spanwise::detail::native_gpu
