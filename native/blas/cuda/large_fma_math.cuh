// A warp's tile of the exact tier for large f32 problems. It is bound by the rate at which
// instructions issue, so it has as few besides fma as it can.
#pragma once

#include "native/blas/cuda/fma_math.cuh"

namespace spanwise::detail::cuda {

template <pipeline_tuning Tuning, class Tile = fma_tile<float, Tuning, false>>
class large_fma_math : public Tile {
  static constexpr int count_m = Tile::count_m, count_n = Tile::count_n;
  using share_m = typename Tile::share_m;
  using share_n = typename Tile::share_n;
  static constexpr int width = vector_bytes / sizeof(float);
  static_assert(count_m % width == 0 && count_n % width == 0);

 public:
  using Tile::Tile;

  /// The products run one value of k behind the loads, so that no pass or stage starts by waiting
  /// for shared memory. A segment therefore starts by adding 0 x 0 to +0.
  template <class LayoutA, class LayoutB>
  __device__ __forceinline__ void multiply_stage(const float* tile_a, const float* tile_b,
                                                 int depth) {
    constexpr int unroll = Tuning.unroll;
    shared_address a = address_of(tile_a + width * this->lane_m_);
    shared_address b = address_of(tile_b + width * this->lane_n_);
    const shared_address end = a + LayoutA::offset(0, depth) * sizeof(float);
#pragma unroll 1
    do {
      asm volatile("" : "+r"(a), "+r"(b));  // Keeps them from being recomputed each pass.
#pragma unroll
      for (int k = 0; k < unroll; ++k) {
        factors next;
        share_m::template load<LayoutA>(next.a, floats_at(a) + LayoutA::offset(0, k), 0);
        share_n::template load<LayoutB>(next.b, floats_at(b) + LayoutB::offset(0, k), 0);
        replace_pending(next);
      }
      a += LayoutA::offset(0, unroll) * sizeof(float);
      b += LayoutB::offset(0, unroll) * sizeof(float);
    } while (a < end);
  }

  __device__ __forceinline__ void finish_segment() { replace_pending({}); }

  /// Stores the tile, whose corner is the job's, straight from the registers. Returns false, with
  /// nothing done, unless it is a whole tile of an aligned C that is only overwritten.
  __device__ __forceinline__ bool write_directly(const gemm_task& task, const tile_job& job) const {
    const output& c = task.c;
    if (!c.aligned || c.beta != 0 || c.bias != nullptr || job.row + Tile::rows > task.a.extent ||
        job.column + Tile::columns > task.b.extent)
      return false;
    const float alpha = static_cast<float>(c.alpha);
    const std::int64_t corner = job.batch * c.batch_stride + job.split * c.split_stride +
                                (job.row + width * this->lane_m_) * c.row_stride + job.column +
                                width * this->lane_n_;
    with_output_type<float>(c.type, [&]<class Out>(Out) {
#pragma unroll
      for (int i = 0; i < count_m; ++i) {
        Out* const row =
            static_cast<Out*>(c.data) + corner + share_m::index(0, i, false) * c.row_stride;
#pragma unroll
        for (int j = 0; j < count_n; j += width) {
          vector<Out, width> run;
#pragma unroll
          for (int v = 0; v < width; ++v)
            run.values[v] = narrow<Out>(alpha * final_total(this->sums[i * count_n + j + v]));
          // Sound: C's rows are aligned vectors, and the column is a multiple of `width`.
          *reinterpret_cast<vector<Out, width>*>(row + share_n::index(0, j, false)) = run;
        }
      }
    });
    return true;
  }

 private:
  struct factors {
    float a[1][count_m], b[1][count_n];
  };

  __device__ static const float* floats_at(shared_address address) {
    return static_cast<const float*>(__cvta_shared_to_generic(address));
  }

  __device__ __forceinline__ void replace_pending(const factors& next) {
    this->template add_outer_product<true>(pending_.a[0], pending_.b[0]);
    pending_ = next;
  }

  factors pending_{};
};

template <pipeline_tuning Tuning>
gemm_kernel large_fma_kernel(const kernel_cost& cost) {
  return pipelined_kernel<large_fma_math<Tuning>>(cost);
}

}  // namespace spanwise::detail::cuda
