// The GEMM kernel for sm_80 and later. Four producer warps copy tiles of A and B into a ring of
// stages; each consumer warp multiplies them into its own part of a tile of C. Thread blocks are
// persistent, so the producers load the next tile while the consumers write the last.
//
// `Math` is one consumer warp's sums and arithmetic, from one of the *_math.cuh files.
#pragma once

#include "native/blas/cuda/fragment_epilogue.cuh"
#include "native/blas/cuda/kernel.hpp"
#include "native/blas/cuda/relay.cuh"
#include "native/blas/cuda/shared_limit.cuh"
#include "native/blas/cuda/stage_ring.cuh"
#include "native/blas/cuda/tile_loader.cuh"

namespace spanwise::detail::cuda {

struct pipeline_tuning {
  int tile_m, tile_n, tile_k;
  int warps_m, warps_n;  ///< Consumer warps.
  int stages;
  int resident_blocks;  ///< The thread blocks that share one multiprocessor.
  int unroll;           ///< Values of k in one pass of the inner loop.
  /// If set, each producer thread keeps this many and gives the consumers the rest. Needs sm_90a.
  int producer_registers = 0;
  int lanes_m = 4;  ///< For fma_math: a warp's lanes form a grid with this many rows.
  /// Calls `admit_next_kernel` even though multiprocessors have room for more thread blocks. For a
  /// short kernel, hiding the next launch gains more than its uneven placement costs.
  bool overlaps_next = false;
  bool may_relay = false;
};

template <class Math>
struct pipeline {
  using input = typename Math::input;
  static constexpr pipeline_tuning tuning = Math::tuning;
  static constexpr int consumer_warps = tuning.warps_m * tuning.warps_n;
  static constexpr int threads = producer_threads + consumer_warps * warp_size;
  static_assert(gemm_segment_length % tuning.tile_k == 0, "a stage must lie within one segment");

  using ring = stage_ring<tuning.stages>;
  using schedule = relay_schedule<tuning.tile_m, tuning.tile_n>;
  static_assert(!tuning.may_relay || relay_step % tuning.tile_k == 0);

  /// For an operand that is `KMajor` in global memory.
  template <int Extent, bool KMajor, bool KeptKMajor = KMajor && Math::reads_k_major>
  using layout = tile_layout<Extent, tuning.tile_k, KeptKMajor, Math::padding(KeptKMajor)>;

  template <int Extent>
  struct alignas(vector_bytes) tile {
    input values[std::max(layout<Extent, true>::elements, layout<Extent, false>::elements)];
  };

  struct shared_storage {
    tile<tuning.tile_m> a[tuning.stages];
    tile<tuning.tile_n> b[tuning.stages];
    typename Math::piece pieces[consumer_warps];
    alignas(8) std::byte barriers[ring::barrier_bytes];
  };

  static constexpr int consumer_registers =
      registers_for_consumers(consumer_warps * warp_size, producer_threads,
                              tuning.producer_registers, tuning.resident_blocks);

  /// Loads the job's tiles of one operand, whose outer indices start at `outer`.
  template <int Extent>
  __device__ __forceinline__ static void produce(const operand& x, std::int64_t outer,
                                                 const tile_job& job, tile<Extent>* tiles,
                                                 ring& stages) {
    const std::int64_t first =
        job.batch * x.batch_stride + outer * x.outer_stride + job.k_begin * x.k_stride;
    const std::int64_t length = job.k_end - job.k_begin;
    const int extent = std::min<std::int64_t>(x.extent - outer, Extent);
    const auto load_all = [&](auto loader, std::int64_t count) {
      constexpr std::int64_t tile_k = tuning.tile_k;
      wait_for_earlier_kernels();
#pragma unroll 1
      for (std::int64_t left = count; left > 0; left -= tile_k) {
        stages.wait_until_empty();
        loader.load_next(tiles[stages.stage()].values, std::min(left, tile_k),
                         stages.full_barrier());
        stages.advance();
      }
    };
    if (x.k_major) {
      with_loaders<input, layout<Extent, true>, true>(x, first, extent, length, load_all);
    } else {
      with_loaders<input, layout<Extent, false>, false>(x, first, extent, length, load_all);
    }
  }

  __device__ static int consumer() { return (this_thread() - producer_threads) / warp_size; }

  /// Every lane arrives. One for each warp would do, but racecheck would then report a race.
  __device__ __forceinline__ static void release(ring& stages) {
    arrive(stages.empty_barrier());
    stages.advance();
  }

  /// A warp whose tile lies outside C only releases each stage.
  __device__ static void skip(const tile_job& job, ring& stages) {
#pragma unroll 1
    for (std::int64_t k = job.k_begin; k < job.k_end; k += tuning.tile_k) {
      stages.wait_until_full();
      release(stages);
    }
  }

  /// Adds the products of the next `length` values of k to a warp's tile at (row, column).
  template <bool AKMajor, bool BKMajor>
  __device__ __forceinline__ static void drain(Math& math, int row, int column, int length,
                                               shared_storage& shared, ring& stages) {
    using layout_a = layout<tuning.tile_m, AKMajor>;
    using layout_b = layout<tuning.tile_n, BKMajor>;
    constexpr int tile_k = tuning.tile_k, unroll = tuning.unroll;
#pragma unroll 1
    for (; length > 0; length -= tile_k) {
      const input* a = shared.a[stages.stage()].values + layout_a::offset(row, 0);
      const input* b = shared.b[stages.stage()].values + layout_b::offset(column, 0);
      const int depth = unroll == tile_k ? tile_k : std::min(length, tile_k);
      stages.wait_until_full();
      if constexpr (requires { Math::prepares_stages; })
        math.template start_stage<layout_a>(a, shared.pieces[consumer()]);
      if constexpr (Math::reads_k_major) {
#pragma unroll 1
        for (int k = 0; k < depth; k += unroll)
          math.template multiply<layout_a, layout_b>(a + layout_a::offset(0, k),
                                                     b + layout_b::offset(0, k));
      } else {
        math.template multiply_stage<layout_a, layout_b>(a, b, depth);
      }
      release(stages);
    }
  }

  __device__ __forceinline__ static void consume(const gemm_task& task, tile_job job,
                                                 shared_storage& shared, ring& stages) {
    constexpr int warps_n = tuning.warps_n;
    const int warp = consumer();
    const int row = warp / warps_n * Math::rows, column = warp % warps_n * Math::columns;
    wait_for_earlier_kernels();
    job.row += row;
    job.column += column;
    if (job.row >= task.a.extent || job.column >= task.b.extent) return skip(job, stages);
    Math math(task);
    const auto add_products = [&](int length) {
      if constexpr (Math::reads_k_major) {
        with_layouts(task, [&]<bool AKMajor, bool BKMajor>() {
          drain<AKMajor, BKMajor>(math, row, column, length, shared, stages);
        });
      } else {
        drain<false, false>(math, row, column, length, shared, stages);
        math.finish_segment();
      }
    };
    if (!sum_segments(task, job, math.sums, add_products,
                      baton_for<tuning.may_relay, consumer_warps>(math.sums, task, blockIdx.x,
                                                                  gridDim.x, warp)))
      return;
    if constexpr (has_fragments<Math>) {
      if (can_write_fragments<Math>(task, job)) return write_fragments<8>(task, job, math);
    } else if constexpr (!Math::reads_k_major) {
      if (math.write_directly(task, job)) return;
    }
    write_warp_tile(task, job, math, shared.pieces[warp]);
  }

  __device__ __forceinline__ static void run(const gemm_task& task, const schedule& tiles) {
    extern __shared__ __align__(128) std::byte pipeline_memory[];
    // Sound: the launch asks for this struct's size, and nothing else uses the memory.
    shared_storage& shared = *reinterpret_cast<shared_storage*>(pipeline_memory);
    // The shuffle stops the compiler from deriving the address anew before every wait.
    ring stages(__shfl_sync(~0U, address_of(shared.barriers), 0));
    stages.initialise(producer_threads, consumer_warps * warp_size);
    __syncthreads();
    if (threadIdx.x < producer_threads) {
      if constexpr (tuning.producer_registers > 0) shrink_registers<tuning.producer_registers>();
      tiles.template for_each_job<tuning.may_relay>(task, blockIdx.x, [&](const tile_job& job) {
        if (threadIdx.x < loader_threads) {
          produce(task.a, job.row, job, shared.a, stages);
        } else {
          produce(task.b, job.column, job, shared.b, stages);
        }
      });
      if constexpr (tuning.resident_blocks == 1 || tuning.overlaps_next) admit_next_kernel();
      wait_for_own_copies();
    } else {
      if constexpr (tuning.producer_registers > 0) grow_registers<consumer_registers>();
      tiles.template for_each_job<tuning.may_relay>(
          task, blockIdx.x, [&](const tile_job& job) { consume(task, job, shared, stages); });
    }
  }
};

/// Grid: persistent blocks, each taking every `gridDim.x`-th tile of C.
/// Memory: A and B pass through the ring of stages in shared memory; sums stay in registers.
/// Precision: `Math`'s: the exact tier's fma chains in f64 or f32, or the tensor tier's f32 sums.
template <class Math>
__global__ void __launch_bounds__(pipeline<Math>::threads, Math::tuning.resident_blocks)
    pipelined_gemm(const __grid_constant__ gemm_task task,
                   const __grid_constant__ typename pipeline<Math>::schedule tiles) {
  if constexpr (compiling_for_hopper ||
                (compiling_for_sm_80_or_later && Math::tuning.producer_registers == 0)) {
    pipeline<Math>::run(task, tiles);
  } else {
    __trap();
  }
}

template <class Math>
launch_error launch_pipelined(const gemm_task& task, const launch_site& site) {
  using kernel = pipeline<Math>;
  constexpr pipeline_tuning tuning = Math::tuning;
  const std::int64_t multiprocessors = site.gpu.multiprocessors;
  const typename kernel::schedule tiles(task, multiprocessors * tuning.resident_blocks);
  const std::int64_t blocks = tiles.workers();
  // Thread blocks that start while an earlier kernel runs would crowd onto the multiprocessors that
  // are free first. So each asks for so much shared memory that only `share` fit on one.
  const auto shared_bytes_for = [&](std::int64_t share) {
    const bool limits = share < tuning.resident_blocks && !tuning.overlaps_next;
    return std::max<std::size_t>(sizeof(typename kernel::shared_storage),
                                 limits ? site.gpu.max_shared_bytes / (share + 1) + 1 : 0);
  };
  if (const launch_error error = allow_shared_bytes_once<pipelined_gemm<Math>>(shared_bytes_for(1)))
    return error;
  return launch(pipelined_gemm<Math>,
                {blocks, kernel::threads, shared_bytes_for(divide_up(blocks, multiprocessors))},
                site, task, tiles);
}

template <class Math>
gemm_kernel pipelined_kernel(const kernel_cost& cost) {
  constexpr pipeline_tuning tuning = Math::tuning;
  constexpr element_type input = element_type_of<typename Math::input>;
  return {.name = kernel_name(input, Math::method, tuning.tile_m, tuning.tile_n, tuning.tile_k),
          .input = input,
          .tensor_tier = Math::tensor_tier,
          .hopper_only = tuning.producer_registers > 0,
          .loads = Math::reads_k_major ? loading::any_layout : loading::outer_major,
          .tile_m = tuning.tile_m,
          .tile_n = tuning.tile_n,
          .k_step = tuning.unroll,
          .blocks_per_tile = 1,
          .resident_blocks = tuning.resident_blocks,
          .may_relay = tuning.may_relay,
          .may_join_parts = may_join_parts<Math>,
          .shared_bytes = sizeof(typename pipeline<Math>::shared_storage),
          .cost = cost,
          .launch = launch_pipelined<Math>};
}

}  // namespace spanwise::detail::cuda
