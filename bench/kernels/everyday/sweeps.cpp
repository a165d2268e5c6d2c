// A forward and then a backward recurrence along every line of a cube, along each kind of axis.
#include "bench/kernels/everyday/data.hpp"

namespace bench::everyday_sweeps {

constexpr char name[] = "Everyday_SWEEPS";

/// Between the steps of a line.
inline index stride_of(const workspace& data) {
  const std::string& label = data.definition().label;
  return label == "contiguous" ? 1
         : label == "middle"   ? data.extent()
                               : data.extent() * data.extent();
}

#if BENCH_PROBLEM

std::vector<problem> problems(const sizing& asked) {
  const index n = cube_side(asked.size), size = n * n * n;
  std::vector<problem> all;
  for (const char* label : {"contiguous", "middle", "slowest"})
    all.push_back({.size = size,
                   .extent = n,
                   .label = label,
                   .buffers = {output("u", size, small_numbers(1))},
                   .bytes_read = 8 * real(size),
                   .accumulates = true});
  return all;
}

const registration added = add_kernel(name, problems, {.reps = 2, .size = index{320} * 320 * 320});

#elif BENCH_HOST || BENCH_CUDA

#if BENCH_CUDA
/// A warp takes 32 lines. If they are contiguous, it transposes tiles of them in shared memory.
template <bool Contiguous>
__global__ __launch_bounds__(32) void sweep_lines(int n, index stride, double* u) {
  constexpr int width = 16;
  __shared__ double tile[32][width + 1];
  const index lines = index{n} * n, first_line = index{blockIdx.x} * 32;
  const auto lane = static_cast<int>(threadIdx.x);
  const index own = (first_line + lane) / stride * stride * n + (first_line + lane) % stride;
  const int batches = (n + width - 1) / width;
#pragma unroll
  for (int backwards = 0; backwards < 2; ++backwards) {
    double carried = 0;
    for (int batch = 0; batch < batches; ++batch) {
      const int first = (backwards != 0 ? batches - 1 - batch : batch) * width;
      const auto each_moved = [&](auto visit) {
#pragma unroll
        for (int i = 0; i < width; ++i) {
          const int line = Contiguous ? 2 * i + lane / width : lane,
                    step = Contiguous ? lane % width : i;
          if (first_line + line < lines && first + step < n)
            visit(i, tile[line][step],
                  u[Contiguous ? (first_line + line) * n + first + step
                               : own + (first + step) * stride]);
        }
      };
      double loaded[width];
      each_moved([&](int i, double&, double& stored) { loaded[i] = stored; });
      each_moved([&](int i, double& staged, double&) { staged = loaded[i]; });
      __syncwarp();
#pragma unroll
      for (int i = 0; i < width; ++i)
        if (const int step = backwards != 0 ? width - 1 - i : i; first + step < n)
          tile[lane][step] = carried = 0.5 * (tile[lane][step] + carried);
      __syncwarp();
      each_moved([](int, double& staged, double& stored) { stored = staged; });
      __syncwarp();
    }
  }
}
#endif

template <class Loops>
rep baseline(pointer_workspace& data) {
  return [n = data.extent(), stride = stride_of(data), u = data.pointer("u")] {
#if BENCH_CUDA
    const auto kernel = stride == 1 ? sweep_lines<true> : sweep_lines<false>;
    kernel<<<gpu::blocks_for(n * n, 32), 32, 0, gpu::stream()>>>(static_cast<int>(n), stride, u);
#else
    Loops::for_each(n * n, [=](index line) {
      double* const own = u + line / stride * stride * n + line % stride;
      double forward = 0, backward = 0;
      for (index i = 0; i < n; ++i) own[i * stride] = forward = 0.5 * (own[i * stride] + forward);
      for (index i = n - 1; i >= 0; --i)
        own[i * stride] = backward = 0.5 * (own[i * stride] + backward);
    });
#endif
  };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

template <int Axis, int Rank>
rep sweeps_of(const sw::queue& q, const sw::part_of<double, Rank>& u) {
  return [=] {
    const auto smooth = [](auto, double& value, double& carried) {
      value = carried = 0.5 * (value + carried);
    };
    sw::launch(q, sw::args(sw::update(sw::elements(u)), sw::sweep<Axis>(0.0)), smooth);
    sw::launch(q, sw::args(sw::update(sw::elements(u)), sw::sweep_back<Axis>(0.0)), smooth);
  };
}

rep prepare(array_workspace& data) {
  const index n = data.extent(), stride = stride_of(data);
  const auto u = data.part("u");
  return stride == 1 ? sweeps_of<2>(data.queue(), u.reshaped(n, n, n))
                     : sweeps_of<1>(data.queue(), u.reshaped(n * n / stride, n, stride));
}

const registration added = add_spanwise(name, "elements sweep", {{"default", prepare}});

#endif

}  // namespace bench::everyday_sweeps
