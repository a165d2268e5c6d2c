// Hopper's Tensor Memory Accelerator (TMA), which copies between global and shared memory while the
// threads do other work. It moves a matrix in boxes: rectangles that a tensor map describes.
#pragma once

#include <cuda.h>

#include "native/gpu/nvidia/shared_memory.cuh"
#include "native/gpu/nvidia/tensor_map.hpp"

namespace spanwise::detail::native_gpu {

struct box_corner {
  int position, line, batch;
};

/// True in one lane of a whole warp. Unlike a test of the lane's number, it tells the compiler that
/// one lane is left, which spares each of its copies a loop over the lanes.
__device__ inline bool is_elected_lane() {
  int elected;
  asm volatile("{ .reg .pred p; elect.sync _|p, ~0; selp.s32 %0, 1, 0, p; }" : "=r"(elected));
  return elected != 0;
}

/// Arrives, and makes the phase also wait for that many bytes of TMA copies.
__device__ inline void arrive_expecting(shared_address barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
               : "memory");
}

/// Arrives at the barrier of that address in one block of the cluster.
__device__ inline void arrive_in_block(shared_address barrier, unsigned rank) {
  asm volatile(
      "{ .reg .b32 remote; mapa.shared::cluster.u32 remote, %0, %1;"
      "mbarrier.arrive.shared::cluster.b64 _, [remote]; }" ::"r"(barrier),
      "r"(rank)
      : "memory");
}

__device__ inline void synchronise_cluster() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

__device__ inline void prefetch_map(const CUtensorMap& map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}

/// Brings global memory into L2, but for any part of a vector at either end.
__device__ inline void prefetch_bytes(const void* first, int bytes) {
  // Sound: the address is only rounded inwards, and a prefetch cannot fault.
  const auto address = reinterpret_cast<std::uintptr_t>(first);
  const int skipped = static_cast<int>(-address % 16), whole = (bytes - skipped) / 16 * 16;
  if (whole > 0)
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(address + skipped), "r"(whole));
}

/// Copies contiguous memory. `barrier` must expect the bytes, which are a multiple of 16.
__device__ inline void start_bulk_copy(void* to, const void* from, int bytes,
                                       shared_address barrier) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
          "r"(address_of(to)),
      "l"(from), "r"(bytes), "r"(barrier)
      : "memory");
}

/// Loads a box into the first `Blocks` blocks of the cluster, or just this one.
template <int Blocks>
__device__ void load_box(shared_address to, const CUtensorMap& map, box_corner at,
                         shared_address barrier) {
  if constexpr (Blocks == 1) {
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
        "[%0], [%1, {%2, %3, %4}], [%5];" ::"r"(to),
        "l"(&map), "r"(at.position), "r"(at.line), "r"(at.batch), "r"(barrier)
        : "memory");
  } else {
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
        ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(to),
        "l"(&map), "r"(at.position), "r"(at.line), "r"(at.batch), "r"(barrier),
        "h"(static_cast<std::uint16_t>((1 << Blocks) - 1))
        : "memory");
  }
}

/// Lets TMA see what this thread has written to shared memory, such as a box or a new barrier.
__device__ inline void fence_for_tma() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

__device__ inline void store_box(const CUtensorMap& map, box_corner at, shared_address from) {
  asm volatile(
      "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];"
      "cp.async.bulk.commit_group;" ::"l"(&map),
      "r"(at.position), "r"(at.line), "r"(at.batch), "r"(from)
      : "memory");
}

/// Adds a box of f32 to global memory. It counts as a store, and may flush subnormals.
__device__ inline void add_box(const CUtensorMap& map, box_corner at, shared_address from) {
  asm volatile(
      "cp.reduce.async.bulk.tensor.3d.global.shared::cta.add.bulk_group [%0, {%1, %2, %3}], [%4];"
      "cp.async.bulk.commit_group;" ::"l"(&map),
      "r"(at.position), "r"(at.line), "r"(at.batch), "r"(from)
      : "memory");
}

/// Waits until at most `Pending` of this thread's stores still read shared memory.
template <int Pending>
__device__ void wait_for_stores() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(Pending) : "memory");
}

}  // namespace spanwise::detail::native_gpu
