// All that the kernels need from HIP and from AMD's instructions. tests/native/blas/hip has a
// header of this name that runs them on the host.
#pragma once

#include <hip/hip_runtime.h>

#include <spanwise/float16.hpp>

#include "native/blas/hip/tuning.hpp"

namespace spanwise::detail::hip {

#if defined(__gfx90a__) || defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__)
inline constexpr bool compiled_for_mfma = true;
#else
inline constexpr bool compiled_for_mfma = false;
#endif

/// The compiler cannot move a call, nor so what is worked out from it. Otherwise it would hoist
/// every address of the edges and the epilogue above the main loop, and spill the sums.
__device__ inline int thread_number() {
  unsigned number = __builtin_amdgcn_workitem_id_x();
  asm volatile("" : "+v"(number));
  return static_cast<int>(number % group_size);
}
__device__ inline int group_number() { return static_cast<int>(__builtin_amdgcn_workgroup_id_x()); }

/// With Debian's HIP 5.2, `__syncthreads` is a real call, which costs a kernel half its registers.
__device__ inline void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

/// The workgroup's uninitialised LDS.
template <class T>
__device__ T& group_memory() {
  __shared__ T memory;
  return memory;
}

template <class T, int Count>
using registers = T __attribute__((ext_vector_type(Count)));

using words = registers<std::uint32_t, vector_bytes / 4>;

__device__ inline words load_vector(const void* aligned) {
  return *static_cast<const words*>(aligned);
}

/// sums[j] = fma(a, b[j], sums[j]). CDNA reaches its f32 rate only with v_pk_fma_f32.
template <class Sum, class Pair>
__device__ __forceinline__ void fma_pair(Sum a, Pair b, Pair& sums) {
  sums = __builtin_elementwise_fma(Pair{a, a}, b, sums);
}

/// D += A B for a whole wavefront; mfma_math.hpp says which lane holds what.
template <class Input, int PerLane, class Sums>
__device__ __forceinline__ void mfma(const Input (&a)[PerLane], const Input (&b)[PerLane],
                                     Sums& d) {
  if constexpr (std::is_same_v<Input, double>) {
    d = __builtin_amdgcn_mfma_f64_16x16x4f64(a[0], b[0], d, 0, 0, 0);
  } else if constexpr (std::is_same_v<Input, f16>) {
    using four = registers<_Float16, 4>;
    d = __builtin_amdgcn_mfma_f32_32x32x8f16(__builtin_bit_cast(four, a),
                                             __builtin_bit_cast(four, b), d, 0, 0, 0);
  } else {
    using four = registers<short, 4>;
    d = __builtin_amdgcn_mfma_f32_32x32x8bf16_1k(__builtin_bit_cast(four, a),
                                                 __builtin_bit_cast(four, b), d, 0, 0, 0);
  }
}

/// Two wavefronts on a SIMD leave each 256 registers. The planner never chooses the trap, but HIP
/// needs every kernel in the code object of every architecture.
template <class Kernel>
__global__ __launch_bounds__(group_size, 2) void kernel_entry(const Kernel kernel) {
  if constexpr (Kernel::needs_mfma && !compiled_for_mfma) {
    __builtin_trap();
  } else {
    kernel.run();
  }
}

/// Returns null, or HIP's description of the failure.
template <class Kernel>
const char* launch(Kernel kernel, int groups, void* stream) {
  void* parameters[] = {&kernel};
  // Sound: HIP names a kernel by its host function's address, which it only looks up.
  const hipError_t status =
      hipLaunchKernel(reinterpret_cast<const void*>(kernel_entry<Kernel>), dim3(groups),
                      dim3(group_size), parameters, 0, static_cast<hipStream_t>(stream));
  return status == hipSuccess ? nullptr : hipGetErrorString(status);
}

}  // namespace spanwise::detail::hip
