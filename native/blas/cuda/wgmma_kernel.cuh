// The tensor tier on Hopper. A thread for A and one for B keep the copy engine filling a ring of
// stages, and each consumer warpgroup multiplies 64 rows of the tile. The blocks of a cluster lie
// one below the other, and each loads a share of B for all.
#pragma once

#include "native/blas/cuda/box_epilogue.cuh"
#include "native/blas/cuda/fragment_epilogue.cuh"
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
  /// A C that is read comes to L2 this many rows with each of a tile's last stages: any sooner, it
  /// would be evicted again.
  static constexpr int prefetched_rows = 4;

  using ring = stage_ring<stage_count>;
  using schedule = tile_schedule<Tuning.tile_m * cluster_size, Tuning.tile_n>;
  using warp_tile = mma_sums<float, output_box_rows, Tuning.tile_n>;
  static_assert(sizeof(typename warp_tile::piece) <= warp_bytes, "a piece reuses the boxes");

  struct scratch {
    std::byte stages[stage_count][slices * slice_bytes];
    std::byte outputs[consumer_warps][warp_bytes];
    std::byte barriers[ring::barrier_bytes];
  };

  __device__ static int rank() { return blockIdx.x % cluster_size; }

  template <class Body>
  __device__ __forceinline__ static void for_each_item(const gemm_task& task, const schedule& tiles,
                                                       Body body) {
    for (std::int64_t index = blockIdx.x / cluster_size; index < tiles.size();
         index += gridDim.x / cluster_size) {
      work_item item = tiles.item(task, index);
      item.row += std::int64_t{rank()} * boxes_a * box_length;
      body(item);
    }
  }

  /// Brings one row of the item's tile of C into L2.
  __device__ static void prefetch_row(const gemm_task& task, const work_item& item, int row) {
    const output& c = task.c;
    const std::int64_t size = gemm_elements::bytes_of(c.type);
    const std::int64_t first =
        item.batch * c.batch_stride + (item.row + row) * c.row_stride + item.column;
    const std::int64_t columns =
        std::min<std::int64_t>(task.b.extent - item.column, +Tuning.tile_n);
    prefetch_bytes(static_cast<const std::byte*>(c.data) + first * size, columns * size);
  }

  /// Loads the item's tiles of one operand to `first_box` and on. `after_stage` is told how many
  /// stages are left.
  template <class Loader, class AfterStage>
  __device__ __forceinline__ static void produce(const Loader& loader, const work_item& item,
                                                 shared_address first_box, ring& stages,
                                                 AfterStage after_stage) {
    int k = static_cast<int>(item.k_begin);
#pragma unroll 1
    for (int left = (static_cast<int>(item.k_end) - k - 1) / tile_k; left >= 0; --left) {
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
    for_each_item(task, tiles, [&](const work_item& item) {
      const box_loader<boxes_a, 1> loader(task.a, maps, item.row, item.batch);
      int cold_rows = task.c.beta != 0 && task.c.column_stride == 1
                          ? std::min<std::int64_t>(task.a.extent - item.row, +Tuning.tile_m)
                          : 0;
      wait_for_earlier_kernels();
      produce(loader, item, first_box, stages, [&](int stages_left) {
#pragma unroll 1
        while (cold_rows > prefetched_rows * slices * stages_left)
          prefetch_row(task, item, --cold_rows);
      });
    });
  }

  __device__ __forceinline__ static void produce_b(const gemm_task& task, const operand_maps& maps,
                                                   const schedule& tiles, shared_address first_box,
                                                   ring& stages) {
    prefetch_maps(maps, task.b);
    for_each_item(task, tiles, [&](const work_item& item) {
      const box_loader<boxes_b, cluster_size> loader(task.b, maps, item.column, item.batch);
      wait_for_earlier_kernels();
      produce(loader, item, first_box, stages, [](int) {});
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

  /// For a warpgroup whose rows lie outside C, and which leaves shared memory to the others.
  __device__ static void skip(const work_item& item, ring& stages) {
#pragma unroll 1
    for (int left = static_cast<int>(item.k_end - item.k_begin); left > 0; left -= tile_k) {
      stages.wait_until_full();
      release(stages.empty_barrier());
      stages.advance();
    }
  }

  /// A stage is released only once the next one's instructions are queued behind its own.
  template <bool AKMajor, bool BKMajor>
  __device__ __forceinline__ static void drain(warp_tile& tile, int warpgroup, int length,
                                               const scratch& shared, ring& stages) {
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
                                                 const schedule& tiles, int warp, scratch& shared,
                                                 ring& stages) {
    box_writer<Tuning.output_boxes> boxes(address_of(shared.outputs[warp]));
    for_each_item(task, tiles, [&](work_item item) {
      wait_for_earlier_kernels();
      if (item.row + std::int64_t{warp / 4} * box_length >= task.a.extent)
        return skip(item, stages);
      item.row += std::int64_t{warp} * output_box_rows;
      warp_tile tile;
      sum_segments(task, item, tile.sums, [&](int length) {
        with_layouts(task, [&]<bool AKMajor, bool BKMajor>() {
          drain<AKMajor, BKMajor>(tile, warp / 4, length, shared, stages);
        });
      });
      if (maps.stores_boxes) {
        boxes.template write<Input>(task, maps.c, item, tile);
      } else if (maps.adds_boxes && outweighs_subnormals(task, tile)) {
        boxes.add(task, maps.c, item, tile);
      } else if (can_write_fragments<warp_tile>(task, item)) {
        write_fragments<16>(task, item, tile);
      } else {
        boxes.wait_until_free();
        // Sound: the boxes are this warp's, and an assertion above shows that a piece fits them.
        write_warp_tile(task, item, tile,
                        *reinterpret_cast<typename warp_tile::piece*>(shared.outputs[warp]));
      }
    });
    wait_for_stores<0>();
  }

  __device__ __forceinline__ static void run(const gemm_task& task, const tensor_maps& maps,
                                             const schedule& tiles) {
    // The swizzle repeats every 1024 bytes.
    extern __shared__ __align__(1024) std::byte wgmma_scratch[];
    // Sound: the launch asks for this struct's size, and nothing else uses the memory.
    scratch& shared = *reinterpret_cast<scratch*>(wgmma_scratch);
    ring stages(address_of(shared.barriers));
    stages.initialise(2, consumer_warps * cluster_size);
    publish_to_copy_engine();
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
/// Memory: the copy engine loads swizzled boxes of A and B, and writes C where its layout allows.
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

inline cudaError_t make_tensor_maps(tensor_maps& maps, const gemm_task& task) {
  if (const cudaError_t status = make_operand_maps(maps.a, task.a, task)) return status;
  if (const cudaError_t status = make_operand_maps(maps.b, task.b, task)) return status;
  maps.stores_boxes = can_store_boxes(task);
  maps.adds_boxes = can_add_boxes(task);
  if (!maps.stores_boxes && !maps.adds_boxes) return cudaSuccess;
  const output& c = task.c;
  return make_tensor_map(maps.c,
                         {c.data, task.b.extent, task.a.extent, task.batches, c.row_stride,
                          c.batch_stride, maps.adds_boxes},
                         output_box_rows);
}

template <class Pipeline>
cudaError_t launch_wgmma(const gemm_task& task, const launch_site& site) {
  tensor_maps maps{};
  if (const cudaError_t status = make_tensor_maps(maps, task)) return status;
  if (const cudaError_t status =
          allow_scratch<wgmma_gemm<Pipeline>>(sizeof(typename Pipeline::scratch)))
    return status;
  const typename Pipeline::schedule tiles(task);
  constexpr int cluster_size = Pipeline::cluster_size;
  const std::int64_t clusters = site.gpu.multiprocessors / cluster_size;
  return launch(wgmma_gemm<Pipeline>,
                {std::min(tiles.size(), clusters) * cluster_size, Pipeline::threads,
                 sizeof(typename Pipeline::scratch), cluster_size},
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
      .blocks_per_multiprocessor = 1,
      .scratch_bytes = sizeof(typename kernel::scratch),
      .cost = cost,
      .launch = launch_wgmma<kernel>};
}

}  // namespace spanwise::detail::cuda
