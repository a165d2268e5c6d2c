// The ring of shared-memory stages that producer warps fill and consumer warps drain.
#pragma once

#include <algorithm>

#include "native/blas/cuda/gemm.hpp"
#include "native/gpu/nvidia/shared_memory.cuh"

namespace spanwise::detail::cuda {

/// One thread's position in the ring. Each stage has a `full` and an `empty` barrier.
template <int Stages>
class stage_ring {
 public:
  static constexpr int barrier_bytes = 2 * Stages * 8;

  __device__ explicit stage_ring(shared_address barriers) : barriers_(barriers) {}

  /// Called by the whole block, which must synchronise before it uses the ring.
  __device__ void initialise(int arrivals_to_fill, int arrivals_to_empty) const {
    if (threadIdx.x >= 2 * Stages) return;
    initialise_barrier(barriers_ + 8 * threadIdx.x,
                       threadIdx.x < Stages ? arrivals_to_fill : arrivals_to_empty);
  }

  __device__ int stage() const { return stage_; }
  __device__ shared_address full_barrier() const { return barriers_ + 8 * stage_; }
  __device__ shared_address empty_barrier() const { return full_barrier() + 8 * Stages; }
  __device__ void wait_until_full() const { wait_for_phase(full_barrier(), lap_); }
  /// Passes at once on the first lap.
  __device__ void wait_until_empty() const { wait_for_phase(empty_barrier(), lap_ ^ 1); }

  __device__ void advance() {
    if (++stage_ == Stages) {
      stage_ = 0;
      lap_ ^= 1;
    }
  }

 private:
  shared_address barriers_;
  int stage_ = 0;
  unsigned lap_ = 0;
};

/// Producers need few registers. On sm_90a they can hand the rest to the consumers.
template <int Registers>
__device__ void shrink_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Registers));
}

template <int Registers>
__device__ void grow_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Registers));
}

/// What each consumer can grow to once the producers have shrunk, with `blocks` blocks on a
/// multiprocessor.
constexpr int registers_for_consumers(int consumer_threads, int producer_threads,
                                      int producer_registers, int blocks) {
  const int threads = consumer_threads + producer_threads;
  const int pool = 65536 / (threads * blocks) / 8 * 8 * threads;
  const int left = pool - producer_registers * producer_threads;
  return std::min(left / consumer_threads / 8 * 8, 240);
}

}  // namespace spanwise::detail::cuda
