// The tensor tier on Hopper. One thread for A and one for B start the TMA loads that fill a ring of
// stages, and each consumer warpgroup multiplies 64 rows of the tile. The blocks of a cluster lie
// one below the other, and each loads a share of B for all.
#pragma once

#include "native/blas/cuda/box_epilogue.cuh"
#include "native/blas/cuda/fragment_epilogue.cuh"
#include "native/blas/cuda/kernel.hpp"
#include "native/blas/cuda/shared_limit.cuh"
#include "native/blas/cuda/stage_ring.cuh"
#include "native/blas/cuda/wgmma.cuh"

namespace spanwise::detail::cuda {

struct wgmma_tuning {
  /// Of one block; multiples of 64. Small tiles need a deep stage to cover the cost of its
  /// barriers.
  int tile_m, tile_n, tile_k;
  int stages;
  int cluster_size;
  int output_boxes;  ///< For each warp; at least 2.
};

struct tensor_maps {
  operand_maps a, b;
  CUtensorMap c;
  bool stores_boxes, adds_boxes;  ///< If neither, `c` is unset.
};

template <class Input, wgmma_tuning Tuning>
struct wgmma_pipeline {
  static constexpr int warpgroup_size = 4 * warp_size;
  static constexpr int boxes_a = Tuning.tile_m / box_length, boxes_b = Tuning.tile_n / box_length;
  static constexpr int cluster_size = Tuning.cluster_size, stage_count = Tuning.stages;
  static constexpr int consumer_warps = 4 * boxes_a;
  static constexpr int threads = warpgroup_size + consumer_warps * warp_size;
  /// A stage is a run of slices, each with the boxes of A and then B for `box_length` values of k.
  static constexpr int tile_k = Tuning.tile_k, slices = tile_k / box_length;
  static constexpr int slice_bytes = (boxes_a + boxes_b) * box_bytes;
  static_assert(gemm_segment_length % tile_k == 0, "a stage must lie within one segment");
  static constexpr int producer_registers = 40;
  static constexpr int consumer_registers =
      registers_for_consumers(consumer_warps * warp_size, warpgroup_size, producer_registers, 1);
  static constexpr int warp_bytes = Tuning.output_boxes * output_box_bytes;
  /// If C is read, each of a tile's last stages prefetches this many of its rows into L2. Fetched
  /// any sooner, they would be evicted again.
  static constexpr int prefetched_rows = 4;

  using ring = stage_ring<stage_count>;
  using schedule = tile_schedule<Tuning.tile_m * cluster_size, Tuning.tile_n>;
  using warp_tile = mma_sums<float, output_box_rows, Tuning.tile_n>;
  static_assert(sizeof(typename warp_tile::piece) <= warp_bytes, "a piece reuses the boxes");

  struct shared_storage {
    std::byte stages[stage_count][slices * slice_bytes];
    std::byte outputs[consumer_warps][warp_bytes];
    std::byte barriers[ring::barrier_bytes];
  };

  __device__ static int rank() { return blockIdx.x % cluster_size; }

  template <class Body>
  __device__ __forceinline__ static void for_each_job(const gemm_task& task, const schedule& tiles,
                                                      Body body) {
    for (std::int64_t index = blockIdx.x / cluster_size; index < tiles.size();
         index += gridDim.x / cluster_size) {
      tile_job job = tiles.job(task, index);
      job.row += std::int64_t{rank()} * boxes_a * box_length;
      body(job);
    }
  }

  /// Brings one row of the job's tile of C into L2.
  __device__ static void prefetch_row(const gemm_task& task, const tile_job& job, int row) {
    const output& c = task.c;
    const std::int64_t size = gemm_elements::bytes_of(c.type);
    const std::int64_t first =
        job.batch * c.batch_stride + (job.row + row) * c.row_stride + job.column;
    const std::int64_t columns = std::min<std::int64_t>(task.b.extent - job.column, +Tuning.tile_n);
    prefetch_bytes(static_cast<const std::byte*>(c.data) + first * size, columns * size);
  }

  /// Loads the job's tiles of one operand to `first_box` and on. `after_stage` is told how many
  /// stages are left.
  template <class Loader, class AfterStage>
  __device__ __forceinline__ static void produce(const Loader& loader, const tile_job& job,
                                                 shared_address first_box, ring& stages,
                                                 AfterStage after_stage) {
    int k = static_cast<int>(job.k_begin);
#pragma unroll 1
    for (int left = (static_cast<int>(job.k_end) - k - 1) / tile_k; left >= 0; --left) {
      const shared_address tile = first_box + stages.stage() * (slices * slice_bytes);
      const shared_address full = stages.full_barrier();
      stages.wait_until_empty();
      arrive_expecting(full, slices * loader.bytes());
#pragma unroll
      for (int i = 0; i < slices; ++i, k += box_length)
        loader.load(tile + i * slice_bytes, k, full);
      stages.advance();
      after_stage(left);
    }
  }

  __device__ __forceinline__ static void produce_a(const gemm_task& task, const operand_maps& maps,
                                                   const schedule& tiles, shared_address first_box,
                                                   ring& stages) {
    prefetch_maps(maps, task.a);
    for_each_job(task, tiles, [&](const tile_job& job) {
      const box_loader<boxes_a, 1> loader(task.a, maps, job.row, job.batch);
      int cold_rows = task.c.beta != 0 && task.c.column_stride == 1
                          ? std::min<std::int64_t>(task.a.extent - job.row, +Tuning.tile_m)
                          : 0;
      wait_for_earlier_kernels();
      produce(loader, job, first_box, stages, [&](int stages_left) {
#pragma unroll 1
        while (cold_rows > prefetched_rows * slices * stages_left)
          prefetch_row(task, job, --cold_rows);
      });
    });
  }

  __device__ __forceinline__ static void produce_b(const gemm_task& task, const operand_maps& maps,
                                                   const schedule& tiles, shared_address first_box,
                                                   ring& stages) {
    prefetch_maps(maps, task.b);
    for_each_job(task, tiles, [&](const tile_job& job) {
      const box_loader<boxes_b, cluster_size> loader(task.b, maps, job.column, job.batch);
      wait_for_earlier_kernels();
      produce(loader, job, first_box, stages, [](int) {});
    });
    admit_next_kernel();
    // The block's barriers must outlive the other blocks' last arrivals.
    for (int i = 0; cluster_size > 1 && i < stage_count; ++i, stages.advance())
      stages.wait_until_empty();
  }

  __device__ static void release(shared_address empty_barrier) {
    const int lane = this_lane();
    if constexpr (cluster_size == 1) {
      if (lane == 0) arrive(empty_barrier);
    } else {
      if (lane < cluster_size) arrive_in_block(empty_barrier, lane);
    }
  }

  /// A warpgroup whose rows lie outside C only releases each stage.
  __device__ static void skip(const tile_job& job, ring& stages) {
#pragma unroll 1
    for (int left = static_cast<int>(job.k_end - job.k_begin); left > 0; left -= tile_k) {
      stages.wait_until_full();
      release(stages.empty_barrier());
      stages.advance();
    }
  }

  /// A stage is released only once the next one's instructions are queued behind its own.
  template <bool AKMajor, bool BKMajor>
  __device__ __forceinline__ static void drain(warp_tile& tile, int warpgroup, int length,
                                               const shared_storage& shared, ring& stages) {
    shared_address previous = 0;
    pin_registers(tile.sums);
#pragma unroll 1
    for (int done = 0; done < length; done += tile_k) {
      const shared_address stage = address_of(shared.stages[stages.stage()]);
      const std::uint64_t a = describe_tile(stage + warpgroup * box_bytes);
      const std::uint64_t b = describe_tile(stage + boxes_a * box_bytes);
      stages.wait_until_full();
      begin_wgmma_group();
#pragma unroll
      for (int k = 0; k < tile_k; k += 16)
        wgmma<Input, AKMajor, BKMajor>(tile.sums, moved_along_k<AKMajor, slice_bytes>(a, k),
                                       moved_along_k<BKMajor, slice_bytes>(b, k));
      end_wgmma_group();
      wait_for_wgmma_groups<1>();
      if (done > 0) release(previous);
      previous = stages.empty_barrier();
      stages.advance();
    }
    wait_for_wgmma_groups<0>();
    pin_registers(tile.sums);
    release(previous);
  }

  __device__ __forceinline__ static void consume(const gemm_task& task, const tensor_maps& maps,
                                                 const schedule& tiles, int warp,
                                                 shared_storage& shared, ring& stages) {
    box_writer<Tuning.output_boxes> boxes(address_of(shared.outputs[warp]));
    for_each_job(task, tiles, [&](tile_job job) {
      wait_for_earlier_kernels();
      if (job.row + std::int64_t{warp / 4} * box_length >= task.a.extent) return skip(job, stages);
      job.row += std::int64_t{warp} * output_box_rows;
      warp_tile tile;
      sum_segments(task, job, tile.sums, [&](int length) {
        with_layouts(task, [&]<bool AKMajor, bool BKMajor>() {
          drain<AKMajor, BKMajor>(tile, warp / 4, length, shared, stages);
        });
      });
      if (maps.stores_boxes) {
        boxes.template write<Input>(task, maps.c, job, tile);
      } else if (maps.adds_boxes && outweighs_subnormals(task, tile)) {
        boxes.add(task, maps.c, job, tile);
      } else if (can_write_fragments<warp_tile>(task, job)) {
        write_fragments<16>(task, job, tile);
      } else {
        boxes.wait_until_free();
        // Sound: the boxes are this warp's, only asm has touched them, and a piece fits them.
        write_warp_tile(task, job, tile,
                        *reinterpret_cast<typename warp_tile::piece*>(shared.outputs[warp]));
      }
    });
    wait_for_stores<0>();
  }

  __device__ __forceinline__ static void run(const gemm_task& task, const tensor_maps& maps,
                                             const schedule& tiles) {
    // The swizzle repeats every 1024 bytes.
    extern __shared__ __align__(1024) std::byte wgmma_memory[];
    // Sound: the launch asks for this struct's size, and nothing else uses the memory.
    shared_storage& shared = *reinterpret_cast<shared_storage*>(wgmma_memory);
    ring stages(address_of(shared.barriers));
    stages.initialise(2, consumer_warps * cluster_size);
    fence_for_tma();
    cluster_size > 1 ? synchronise_cluster() : __syncthreads();
    // The shuffle tells the compiler that the value is the same in all lanes.
    const int warp = __shfl_sync(~0U, this_thread() / warp_size, 0);
    if (warp < 4) {
      if constexpr (boxes_a > 1) shrink_registers<producer_registers>();
      if (warp > 1 || !is_elected_lane()) return;
      const shared_address first_box = address_of(shared.stages);
      warp == 0 ? produce_a(task, maps.a, tiles, first_box, stages)
                : produce_b(task, maps.b, tiles, first_box + boxes_a * box_bytes, stages);
    } else {
      if constexpr (boxes_a > 1) grow_registers<consumer_registers>();
      consume(task, maps, tiles, warp - 4, shared, stages);
    }
  }
};

/// Grid: persistent clusters, with one block on each multiprocessor.
/// Memory: TMA loads swizzled boxes of A and B, and writes C where its layout allows.
/// Precision: the tensor tier: bf16 or f16 products, summed in f32 by ascending k.
template <class Pipeline>
__global__ void __launch_bounds__(Pipeline::threads, 1)
    wgmma_gemm(const __grid_constant__ gemm_task task, const __grid_constant__ tensor_maps maps,
               const __grid_constant__ typename Pipeline::schedule tiles) {
  if constexpr (compiling_for_hopper) {
    Pipeline::run(task, maps, tiles);
  } else {
    __trap();
  }
}

inline launch_error make_tensor_maps(tensor_maps& maps, const gemm_task& task) {
  if (const launch_error error = make_operand_maps(maps.a, task.a, task)) return error;
  if (const launch_error error = make_operand_maps(maps.b, task.b, task)) return error;
  maps.stores_boxes = can_store_boxes(task);
  maps.adds_boxes = can_add_boxes(task);
  if (!maps.stores_boxes && !maps.adds_boxes) return nullptr;
  const output& c = task.c;
  return make_tensor_map(maps.c,
                         {c.data, task.b.extent, task.a.extent, task.batches, c.row_stride,
                          c.batch_stride, maps.adds_boxes},
                         output_box_rows);
}

template <class Pipeline>
launch_error launch_wgmma(const gemm_task& task, const launch_site& site) {
  tensor_maps maps{};
  if (const launch_error error = make_tensor_maps(maps, task)) return error;
  if (const launch_error error =
          allow_shared_bytes_once<wgmma_gemm<Pipeline>>(sizeof(typename Pipeline::shared_storage)))
    return error;
  const typename Pipeline::schedule tiles(task);
  constexpr int cluster_size = Pipeline::cluster_size;
  const std::int64_t clusters = site.gpu.multiprocessors / cluster_size;
  return launch(wgmma_gemm<Pipeline>,
                {std::min(tiles.size(), clusters) * cluster_size, Pipeline::threads,
                 sizeof(typename Pipeline::shared_storage), cluster_size},
                site, task, maps, tiles);
}

template <class Input, wgmma_tuning Tuning>
gemm_kernel wgmma_kernel(const kernel_cost& cost) {
  using kernel = wgmma_pipeline<Input, Tuning>;
  constexpr int tile_m = Tuning.tile_m * Tuning.cluster_size;
  return {
      .name = kernel_name(element_type_of<Input>, "wgmma", tile_m, Tuning.tile_n, Tuning.tile_k),
      .input = element_type_of<Input>,
      .tensor_tier = true,
      .hopper_only = true,
      .loads = loading::tensor_map,
      .tile_m = tile_m,
      .tile_n = Tuning.tile_n,
      .k_step = Tuning.tile_k,
      .blocks_per_tile = Tuning.cluster_size,
      .resident_blocks = 1,
      .shared_bytes = sizeof(typename kernel::shared_storage),
      .cost = cost,
      .launch = launch_wgmma<kernel>};
}

}  // namespace spanwise::detail::cuda
