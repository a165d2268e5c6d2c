// RMSNORM normalises each row by its root mean square. BANDWIDTH is the yardstick for it and for
// attention: the vendor's copy of as many bytes as the f32 norm moves.
#include "bench/kernels/ternary/model.hpp"

namespace bench::ternary_rmsnorm {

using namespace ternary;

constexpr char name[] = "Ternary_RMSNORM", copy_name[] = "Ternary_BANDWIDTH";
constexpr float epsilon = 1e-5F;

#if BENCH_PROBLEM

template <class T>
problem norm_problem(index size) {
  const index rows = shrunk(32768, size), width = shrunk(2560, size);
  return {.size = size,
          .shape = {rows, width, width},
          .label = type_name<T>,
          .buffers = {random_input<T>("x", rows * width, 1), random_input<T>("gamma", width, 2),
                      unwritten_output<T>(rows * width)},
          .bytes_read = sizeof(T) * real(rows * width),
          .bytes_written = sizeof(T) * real(rows * width),
          .flops = 4 * real(rows * width),
          .tolerance = rounding_of<T> + 8 * rounding_of<float>,
          .reference = [=](const dataset& data) {
            return expect_rows(rows, 0, [&](index i) {
              return reference::rms_norm(floats_of<T>(data, "x", i * width, width),
                                         floats_of<T>(data, "gamma", 0, width), epsilon);
            });
          }};
}

std::vector<problem> norm_problems(const sizing& asked) {
  return {norm_problem<float>(asked.size), norm_problem<bf16>(asked.size)};
}

problem copy_problem(index size) {
  problem made = norm_problem<float>(size);
  made.label = "";
  made.flops = 0;
  made.reference = [shape = made.shape](const dataset& data) {
    return expect_rows(shape.m, 0, [&](index i) {
      const std::vector<float> row = floats_of<float>(data, "x", i * shape.k, shape.k);
      return std::vector<double>(row.begin(), row.end());
    });
  };
  return made;
}

const registration added[] = {add_kernel(name, norm_problems, {.reps = 5, .position = 4}),
                              add_kernel(copy_name, copy_problem, {.reps = 5, .position = 6})};

#elif BENCH_CUBLAS

rep device_copy(pointer_workspace& data) {
  return [x = data.pointer<float>("x"), y = data.pointer<float>("y"),
          bytes = data.definition().buffers.front().bytes] {
    gpu::check(cudaMemcpyAsync(y, x, bytes, cudaMemcpyDeviceToDevice, gpu::stream()), "copy");
  };
}

const registration added = add_baseline(copy_name, gpu::vendor, device_copy);

#elif BENCH_SPANWISE && BENCH_HAS_TERNARY

template <class T>
rep norm_of(array_workspace& data) {
  const gemm_shape shape = data.definition().shape;
  const auto x = data.part<T>("x").reshaped(shape.m, shape.k),
             y = data.part<T>("y").reshaped(shape.m, shape.k);
  return [=, q = data.queue(), gamma = data.part<T>("gamma")] {
    bitnet::rms_norm(q, x, gamma, epsilon, y);
  };
}

rep prepare(array_workspace& data) {
  return is_f32(data) ? norm_of<float>(data) : norm_of<sw::bf16>(data);
}

const registration added = add_spanwise(name, "ternary", {{"default", prepare}});

#endif

}  // namespace bench::ternary_rmsnorm
