// Element-wise kernels on small types and on structs, from aligned and from odd offsets.
#include <spanwise/float16.hpp>

#include "bench/kernels/everyday/data.hpp"

#if BENCH_CUDA && __has_include(<cub/device/device_transform.cuh>)
#include <cuda_bf16.h>

#include <cub/device/device_transform.cuh>
#define BENCH_CUB_TRANSFORM 1
#endif

namespace bench::everyday_elements {

constexpr char triad[] = "Everyday_TRIAD_F32", increment[] = "Everyday_INCREMENT_U8",
               negate[] = "Everyday_NEGATE_I16", copy[] = "Everyday_COPY_F32",
               fill[] = "Everyday_FILL_F32", convert[] = "Everyday_CONVERT_BF16",
               drift[] = "Everyday_STRUCTS";

/// Where the output and the inputs start.
inline std::array<index, 2> offsets_of(const workspace& data) {
  const std::string& label = data.definition().label;
  return {label == "aligned" ? 0 : 3, label == "aligned" ? 0 : label == "offset" ? 3 : 2};
}

#if BENCH_PROBLEM

template <class Out, class... In>
static registration add(const char* name, index size, bool accumulates = false) {
  const auto problems = [=](const sizing& asked) {
    std::vector<problem> all;
    for (const char* label : {"aligned", "offset", "unlike_offsets"}) {
      const index length = asked.size + 3;
      std::vector<buffer> buffers{output("out", length, small_numbers<Out>(0))};
      (buffers.push_back(
           input(buffers.size() == 1 ? "x" : "y", length, small_numbers<In>(buffers.size()))),
       ...);
      all.push_back({.size = asked.size,
                     .label = label,
                     .buffers = buffers,
                     .accumulates = accumulates,
                     .tolerance = 0});
      if (accumulates) all.back().bytes_read = all.back().bytes_written;
    }
    all.resize(sizeof...(In) == 0 ? 2 : 3);
    return all;
  };
  return add_kernel(name, problems, {.reps = 2, .size = size});
}

problem define_drift(index n) {
  problem made{
      .size = n, .buffers = {output("out", 7 * n, small_numbers<double>(0))}, .accumulates = true};
  made.bytes_read = made.bytes_written;
  return made;
}

const registration added[] = {add<float, float, float>(triad, 1 << 25),
                              add<std::uint8_t>(increment, 1 << 27, true),
                              add<std::int16_t, std::int16_t>(negate, 1 << 26),
                              add<float, float>(copy, 1 << 25),
                              add<float>(fill, 1 << 26),
                              add<spanwise::bf16, float>(convert, 1 << 26),
                              add_kernel(drift, define_drift, {.reps = 2, .size = 1 << 22})};

#elif BENCH_HOST || BENCH_CUB_TRANSFORM

/// Calls `run(n, out, inputs...)`.
template <class Out, class... In>
static auto over_elements(auto run) {
  return [run](pointer_workspace& data) -> rep {
    const auto offsets = offsets_of(data);
    int inputs = 0;
    [[maybe_unused]] const auto next_input = [&] {
      return data.untyped_pointer(inputs++ == 0 ? "x" : "y");
    };
    const std::tuple pointers{static_cast<Out*>(data.untyped_pointer("out")) + offsets[0],
                              static_cast<const In*>(next_input()) + offsets[1]...};
    return
        [=, n = data.extent()] { std::apply([&](auto*... each) { run(n, each...); }, pointers); };
  };
}

#if BENCH_HOST

template <class Out, class... In>
static registration add(const char* name, auto element) {
  return add_baseline(name, host::base_seq,
                      over_elements<Out, In...>([=](index n, Out* out, const In*... in) {
                        for (index i = 0; i < n; ++i)
                          out[i] = static_cast<Out>(element(out[i], in[i]...));
                      }));
}

rep drift_in_order(pointer_workspace& data) {
  return [n = data.extent(), all = data.pointer("out")] {
    for (double* one = all; one != all + 7 * n; one += 7)
      for (int axis = 0; axis < 3; ++axis) one[axis] += 0.125 * one[axis + 3];
  };
}

const registration added[] = {
    add<float, float, float>(triad, [](float, float x, float y) { return x + 0.5F * y; }),
    add<std::uint8_t>(increment, [](std::uint8_t old) { return old + 1; }),
    add<std::int16_t, std::int16_t>(negate, [](std::int16_t, std::int16_t x) { return -x; }),
    add<float, float>(copy, [](float, float x) { return x; }),
    add<float>(fill, [](float) { return 0; }),
    add<spanwise::bf16, float>(convert, [](spanwise::bf16, float x) { return x; }),
    add_baseline(drift, host::base_seq, drift_in_order)};

#else

struct triad_of {
  __device__ float operator()(float x, float y) const { return x + 0.5F * y; }
};
struct changed {
  __device__ std::uint8_t operator()(std::uint8_t x) const { return x + 1; }
  __device__ std::int16_t operator()(std::int16_t x) const { return static_cast<std::int16_t>(-x); }
  __device__ __nv_bfloat16 operator()(float x) const { return x; }
};

template <class Function>
struct transform {
  template <class Out, class... In>
  void operator()(index n, Out* out, const In*... in) const {
    if constexpr (sizeof...(In) == 0) {
      (*this)(n, out, out);
    } else {
      // Only then may CUB stage the inputs in shared memory.
      const auto function = cuda::proclaim_copyable_arguments(Function{});
      gpu::check(
          cub::DeviceTransform::Transform(cuda::std::tuple(in...), out, n, function, gpu::stream()),
          "transform");
    }
  }
};

void copy_bytes(index n, float* out, const float* x) {
  gpu::check(cudaMemcpyAsync(out, x, n * sizeof *x, cudaMemcpyDefault, gpu::stream()), "copy");
}
void clear_bytes(index n, float* out) {
  gpu::check(cudaMemsetAsync(out, 0, n * sizeof *out, gpu::stream()), "fill");
}

/// Takes the structs as one line of numbers, so that every access is coalesced.
__global__ void drift_numbers(index count, double* numbers) {
  constexpr int rounds = 4;
  const index first = index{blockIdx.x} * gpu::block_size * rounds + threadIdx.x;
  double moved[rounds];
  for (index round = 0, i = first; round < rounds; ++round, i += gpu::block_size)
    moved[round] = i >= count ? 0 : numbers[i] + (i % 7 < 3 ? 0.125 * numbers[i + 3] : 0);
  for (index round = 0, i = first; round < rounds; ++round, i += gpu::block_size)
    if (i < count) numbers[i] = moved[round];
}

rep drift_on_gpu(pointer_workspace& data) {
  return [count = 7 * data.extent(), numbers = data.pointer("out")] {
    drift_numbers<<<gpu::blocks_for(count, index{4} * gpu::block_size), gpu::block_size, 0,
                    gpu::stream()>>>(count, numbers);
  };
}

const registration added[] = {
    add_baseline(triad, gpu::variant, over_elements<float, float, float>(transform<triad_of>{})),
    add_baseline(increment, gpu::variant, over_elements<std::uint8_t>(transform<changed>{})),
    add_baseline(negate, gpu::variant,
                 over_elements<std::int16_t, std::int16_t>(transform<changed>{})),
    add_baseline(copy, gpu::variant, over_elements<float, float>(copy_bytes)),
    add_baseline(fill, gpu::variant, over_elements<float>(clear_bytes)),
    add_baseline(convert, gpu::variant, over_elements<__nv_bfloat16, float>(transform<changed>{})),
    add_baseline(drift, gpu::variant, drift_on_gpu)};

#endif

#elif BENCH_SPANWISE

template <class T>
sw::part_of<T> used(array_workspace& data, const char* name) {
  const index first = offsets_of(data)[name[0] == 'o' ? 0 : 1];
  return data.part<T>(name).part({first, first + data.extent()});
}

rep prepare_triad(array_workspace& data) {
  return [q = data.queue(), out = used<float>(data, "out"), xs = used<float>(data, "x"),
          ys = used<float>(data, "y")] {
    sw::launch(q,
               sw::args(sw::overwrite(sw::elements(out)), sw::read(sw::elements(xs)),
                        sw::read(sw::elements(ys))),
               [](index, float& sum, float x, float y) { sum = x + 0.5F * y; });
  };
}

rep prepare_increment(array_workspace& data) {
  return [q = data.queue(), out = used<std::uint8_t>(data, "out")] {
    sw::launch(q, sw::args(sw::update(sw::elements(out))),
               [](index, std::uint8_t& byte) { ++byte; });
  };
}

rep prepare_negate(array_workspace& data) {
  return [q = data.queue(), out = used<std::int16_t>(data, "out"),
          xs = used<std::int16_t>(data, "x")] {
    sw::launch(q, sw::args(sw::overwrite(sw::elements(out)), sw::read(sw::elements(xs))),
               [](index, std::int16_t& to, std::int16_t x) { to = static_cast<std::int16_t>(-x); });
  };
}

rep prepare_copy(array_workspace& data) {
  return [q = data.queue(), out = used<float>(data, "out"), xs = used<float>(data, "x")] {
    sw::copy(q, xs, out);
  };
}

rep prepare_fill(array_workspace& data) {
  return [q = data.queue(), out = used<float>(data, "out")] { sw::fill(q, out, 0); };
}

rep prepare_convert(array_workspace& data) {
  return [q = data.queue(), out = used<sw::bf16>(data, "out"), xs = used<float>(data, "x")] {
    sw::convert(q, xs, out);
  };
}

struct particle {
  double position[3], velocity[3], mass;
};

rep prepare_drift(array_workspace& data) {
  return [q = data.queue(), all = data.numbers<particle, double>("out")] {
    sw::launch(q, sw::args(sw::update(sw::elements(all))), [](index, particle& one) {
      for (int axis = 0; axis < 3; ++axis) one.position[axis] += 0.125 * one.velocity[axis];
    });
  };
}

const registration added[] = {add_spanwise(triad, "elements", {{"default", prepare_triad}}),
                              add_spanwise(increment, "elements", {{"default", prepare_increment}}),
                              add_spanwise(negate, "elements", {{"default", prepare_negate}}),
                              add_spanwise(copy, "elements", {{"default", prepare_copy}}),
                              add_spanwise(fill, "elements", {{"default", prepare_fill}}),
                              add_spanwise(convert, "elements", {{"default", prepare_convert}}),
                              add_spanwise(drift, "elements", {{"default", prepare_drift}})};

#endif

}  // namespace bench::everyday_elements
