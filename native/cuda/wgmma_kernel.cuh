// The tensor tier on Hopper. One thread keeps the copy engine filling a ring of stages, and each
// consumer warpgroup multiplies 64 rows of the tile. The blocks of a cluster lie one below the
// other, and each loads a share of B for all.
#pragma once

#include "native/cuda/box_epilogue.cuh"
#include "native/cuda/fragment_epilogue.cuh"
#include "native/cuda/wgmma.cuh"

namespace spanwise::detail::cuda {

struct wgmma_tuning {
  int tile_m, tile_n;  ///< Of one block; multiples of 64.
  int stages;
  int cluster_size;
  int output_boxes;  ///< For each warp; at least 2.
};

struct tensor_maps {
  CUtensorMap a, b, c;
  bool stores_boxes, adds_boxes;  ///< If neither, `c` is unset.
};

template <class Input, wgmma_tuning Tuning>
struct wgmma_pipeline {
  static constexpr int warpgroup_size = 4 * warp_size;
  static constexpr int boxes_a = Tuning.tile_m / box_length, boxes_b = Tuning.tile_n / box_length;
  static constexpr int cluster_size = Tuning.cluster_size, stage_count = Tuning.stages;
  static constexpr int consumer_warps = 4 * boxes_a;
  static constexpr int threads = warpgroup_size + consumer_warps * warp_size;
  static constexpr int stage_bytes = (boxes_a + boxes_b) * box_bytes;
  static constexpr int warp_bytes = Tuning.output_boxes * output_box_bytes;
  /// A C that is read comes to L2 this many rows with each of a tile's last stages: any sooner, it
  /// would be evicted again.
  static constexpr int prefetched_rows = 4;

  using ring = stage_ring<stage_count>;
  using schedule = tile_schedule<Tuning.tile_m * cluster_size, Tuning.tile_n>;
  using warp_tile = mma_sums<float, output_box_rows, Tuning.tile_n>;
  static_assert(sizeof(typename warp_tile::piece) <= warp_bytes, "a piece reuses the boxes");

  struct scratch {
    std::byte stages[stage_count][stage_bytes];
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

  __device__ static box_corner corner(const operand& x, int outer, int k, int batch) {
    return {x.k_major ? k : outer, x.k_major ? outer : k, x.batch_stride == 0 ? 0 : batch};
  }

  /// Brings one row of the item's tile of C into L2.
  __device__ static void prefetch_row(const gemm_task& task, const work_item& item, int row) {
    const output& c = task.c;
    const std::int64_t size = size_of(c.type);
    const std::int64_t first =
        item.batch * c.batch_stride + (item.row + row) * c.row_stride + item.column;
    const std::int64_t columns =
        std::min<std::int64_t>(task.b.extent - item.column, +Tuning.tile_n);
    prefetch_bytes(static_cast<const std::byte*>(c.data) + first * size, columns * size);
  }

  __device__ __forceinline__ static void produce(const gemm_task& task, const tensor_maps& maps,
                                                 const work_item& item, scratch& shared,
                                                 ring& stages) {
    const int row = static_cast<int>(item.row), column = static_cast<int>(item.column);
    const int batch = static_cast<int>(item.batch);
    int cold_rows = task.c.beta != 0 && task.c.column_stride == 1
                        ? std::min<std::int64_t>(task.a.extent - item.row, +Tuning.tile_m)
                        : 0;
#pragma unroll 1
    for (int k = static_cast<int>(item.k_begin); k < static_cast<int>(item.k_end);
         k += box_length) {
      const shared_address stage = address_of(shared.stages[stages.stage()]);
      const shared_address full = stages.full_barrier();
      stages.wait_until_empty();
      arrive_expecting(full, stage_bytes);
#pragma unroll
      for (int i = 0; i < boxes_a; ++i)
        load_box<1>(stage + i * box_bytes, maps.a, corner(task.a, row + i * box_length, k, batch),
                    full);
#pragma unroll
      for (int j = 0; j < boxes_b; ++j)
        if (j % cluster_size == rank())
          load_box<cluster_size>(stage + (boxes_a + j) * box_bytes, maps.b,
                                 corner(task.b, column + j * box_length, k, batch), full);
      stages.advance();
      const int stages_left = (static_cast<int>(item.k_end) - k - 1) / box_length;
#pragma unroll 1
      while (cold_rows > prefetched_rows * stages_left) prefetch_row(task, item, --cold_rows);
    }
  }

  __device__ static void release(shared_address empty_barrier) {
    const int lane = this_lane();
    if constexpr (cluster_size == 1) {
      if (lane == 0) arrive(empty_barrier);
    } else {
      if (lane < cluster_size) arrive_in_block(empty_barrier, lane);
    }
  }

  /// A stage is released only once the next one's instructions are queued behind its own.
  template <bool AKMajor, bool BKMajor>
  __device__ __forceinline__ static void drain(warp_tile& tile, int warpgroup, int length,
                                               const scratch& shared, ring& stages) {
    shared_address previous = 0;
    pin_registers(tile.sums);
#pragma unroll 1
    for (int done = 0; done < length; done += box_length) {
      const shared_address stage = address_of(shared.stages[stages.stage()]);
      stages.wait_until_full();
      begin_wgmma_group();
#pragma unroll
      for (int k = 0; k < box_length; k += 16)
        wgmma<Input, AKMajor, BKMajor>(tile.sums,
                                       describe_tile<AKMajor>(stage + warpgroup * box_bytes, k),
                                       describe_tile<BKMajor>(stage + boxes_a * box_bytes, k));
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
                                                 const schedule& tiles, scratch& shared,
                                                 ring& stages) {
    // The shuffle tells the compiler that the value is the same in all lanes.
    const int warp = __shfl_sync(~0U, this_thread() / warp_size - 4, 0);
    box_writer<Tuning.output_boxes> boxes(address_of(shared.outputs[warp]));
    for_each_item(task, tiles, [&](work_item item) {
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
    stages.initialise(1, consumer_warps * cluster_size);
    if (threadIdx.x == warp_size) {
      prefetch_map(maps.a);
      prefetch_map(maps.b);
    }
    publish_to_copy_engine();
    cluster_size > 1 ? synchronise_cluster() : __syncthreads();
    wait_for_earlier_kernels();
    if (threadIdx.x < warpgroup_size) {
      if constexpr (boxes_a > 1) shrink_registers<40>();
      if (threadIdx.x != 0) return;
      for_each_item(task, tiles,
                    [&](const work_item& item) { produce(task, maps, item, shared, stages); });
      admit_next_kernel();
      // The block's barriers must outlive the other blocks' last arrivals.
      for (int i = 0; cluster_size > 1 && i < stage_count; ++i, stages.advance())
        stages.wait_until_empty();
    } else {
      if constexpr (boxes_a > 1) grow_registers<232>();
      consume(task, maps, tiles, shared, stages);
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
  const auto map_operand = [&](CUtensorMap& map, const operand& x) {
    const std::int64_t matrices = matrix_count(x, task.batches);
    return make_tensor_map(
        map,
        x.k_major ? matrix_lines{x.data, task.k, x.extent, matrices, x.outer_stride, x.batch_stride}
                  : matrix_lines{x.data, x.extent, task.k, matrices, x.k_stride, x.batch_stride},
        box_length);
  };
  if (const cudaError_t status = map_operand(maps.a, task.a)) return status;
  if (const cudaError_t status = map_operand(maps.b, task.b)) return status;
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
  return {.name = kernel_name(type_of<Input>, "wgmma", tile_m, Tuning.tile_n, box_length),
          .input = type_of<Input>,
          .tensor_tier = true,
          .hopper_only = true,
          .loads = loading::tensor_map,
          .tile_m = tile_m,
          .tile_n = Tuning.tile_n,
          .k_step = box_length,
          .blocks_per_tile = Tuning.cluster_size,
          .blocks_per_multiprocessor = 1,
          .scratch_bytes = sizeof(typename kernel::scratch),
          .cost = cost,
          .launch = launch_wgmma<kernel>};
}

}  // namespace spanwise::detail::cuda
