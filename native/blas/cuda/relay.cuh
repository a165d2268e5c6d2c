// Shares the last tiles of C evenly among the thread blocks, so that none idles at the end. One
// block starts a tile's chains, and hands their sums to the next, which goes on with them. So the
// order of operations stays the same.
#pragma once

#include "native/blas/cuda/kernel.hpp"
#include "native/gpu/tile_schedule.cuh"

namespace spanwise::detail::cuda {

/// The jobs of persistent thread blocks, here called workers.
///
/// In a relay, the last round and a bit are laid end to end along k, and cut into equal shares. A
/// worker takes its share from the far end: first the start of a tile, and last the end of the tile
/// that the worker before it has long since started.
template <int TileM, int TileN>
class relay_schedule : public tile_schedule<TileM, TileN> {
 public:
  relay_schedule(const gemm_task& task, std::int64_t most_workers)
      : tile_schedule<TileM, TileN>(task),
        workers_(std::min(this->size(), most_workers)),
        whole_rounds_(this->size() / workers_ - 1),
        steps_each_(static_cast<int>(divide_up(task.k, relay_step))),
        steps_(steps_each_ * (this->size() - whole_rounds_ * workers_)),
        first_leg_turn_(task.k <= longest_staggered_k ? 0 : whole_rounds_) {}

  std::int64_t workers() const { return workers_; }

  template <bool MayRelay, class Body>
  __device__ __forceinline__ void for_each_job(const gemm_task& task, unsigned worker,
                                               Body body) const {
    for (std::int64_t turn = 0;; ++turn) {
      const bool relays = MayRelay && task.relay != nullptr;
      std::int64_t index = worker + (relays && turn > first_leg_turn_ ? turn - 1 : turn) * workers_;
      int first_step = 0, end_step = 0;
      if (relays && (turn == first_leg_turn_ || turn > whole_rounds_)) {
        const int begin = static_cast<int>(worker * steps_ / workers_);
        const int end = static_cast<int>((worker + 1) * steps_ / workers_);
        const int tile = (end - 1) / steps_each_ -
                         static_cast<int>(turn > whole_rounds_ ? turn - whole_rounds_ : 0);
        first_step = std::max(begin - tile * steps_each_, 0);
        end_step = end - tile * steps_each_;
        if (first_step >= steps_each_) return;
        index = whole_rounds_ * workers_ + tile;
      } else if (index >= this->size()) {
        return;
      }
      tile_job job = this->job(task, index);
      if (end_step > 0) {
        job.k_begin = std::int64_t{first_step} * relay_step;
        job.k_end = std::min(std::int64_t{end_step} * relay_step, task.k);
      }
      body(job);
    }
  }

 private:
  /// First legs differ in length. If they go first, workers write their tiles at different times,
  /// and not in a burst. But then they read A and B at different k, so L2 must hold all of k.
  static constexpr std::int64_t longest_staggered_k = 1024;

  unsigned workers_;
  std::int64_t whole_rounds_;
  int steps_each_;
  unsigned steps_;
  std::int64_t first_leg_turn_;
};

/// How one of a worker's `Warps` warps passes its `Count` sums to its like in the next worker.
template <class Sum, int Count, int Warps>
class baton {
  static_assert(Warps <= relay_flags_each);

 public:
  __device__ baton(const gemm_task& task, unsigned worker, unsigned workers, int warp)
      : task_(task), worker_(worker), workers_(workers), warp_(warp) {}

  __device__ bool is_needed_by(const tile_job& job) const {
    return task_.relay != nullptr && job.k_begin > 0;
  }
  __device__ bool is_passed_by(const tile_job& job) const {
    return task_.relay != nullptr && job.k_end < task_.k;
  }

  __device__ __forceinline__ void take(Sum (&sums)[Count], volatile Sum* totals,
                                       bool has_totals) const {
    while (!has_passed(worker_ - 1)) {
    }
    const Sum* const from = slot(worker_ - 1);
#pragma unroll 16
    for (int i = 0; i < (has_totals ? Count : 0); ++i)
      totals[i] = __ldcg(from + (Count + i) * warp_size);
#pragma unroll
    for (int i = 0; i < Count; ++i) sums[i] = __ldcg(from + i * warp_size);
  }

  __device__ __forceinline__ void pass(const Sum (&sums)[Count], const volatile Sum* totals,
                                       bool has_totals) const {
    Sum* const to = slot(worker_);
#pragma unroll
    for (int i = 0; i < Count; ++i) __stcg(to + i * warp_size, sums[i]);
#pragma unroll 16
    for (int i = 0; i < (has_totals ? Count : 0); ++i)
      __stcg(to + (Count + i) * warp_size, totals[i]);
    __syncwarp();
    if (this_lane() == 0)
      asm volatile("st.release.gpu.u32 [%0], 1;" ::"l"(flag(worker_)) : "memory");
  }

 private:
  __device__ unsigned* flag(unsigned worker) const {
    const unsigned before = worker * relay_flags_each;
    return static_cast<unsigned*>(task_.relay) + before + warp_;
  }
  __device__ bool has_passed(unsigned worker) const {
    unsigned value = 0;
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(flag(worker)) : "memory");
    return value != 0;
  }
  __device__ Sum* slot(unsigned worker) const {
    const unsigned flags = workers_ * relay_flags_each;
    void* const first = static_cast<unsigned*>(task_.relay) + flags;
    const int values = relayed_tiles(task_) * Count * warp_size;
    return static_cast<Sum*>(first) + (worker * Warps + warp_) * values + this_lane();
  }

  const gemm_task& task_;
  unsigned worker_, workers_;
  int warp_;
};

template <bool MayRelay, int Warps, class Sum, int Count>
__device__ auto baton_for(const Sum (& /*sums*/)[Count], const gemm_task& task, unsigned worker,
                          unsigned workers, int warp) {
  if constexpr (MayRelay) {
    return baton<Sum, Count, Warps>(task, worker, workers, warp);
  } else {
    return no_baton{};
  }
}

}  // namespace spanwise::detail::cuda
