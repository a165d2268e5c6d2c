// The sum of each row, and of each column, of a matrix. cuBLAS multiplies it by a vector of ones.
#include "bench/kernels/everyday/data.hpp"

namespace bench::everyday_slice_sums {

constexpr char of_rows[] = "Everyday_ROW_SUMS", of_columns[] = "Everyday_COLUMN_SUMS";

#if BENCH_PROBLEM

template <int Axis>
std::vector<problem> problems(const sizing& asked) {
  const auto define = [](const char* label, index rows, index columns) {
    return problem{.size = rows * columns,
                   .shape = {rows, 0, columns},
                   .label = label,
                   .buffers = {input("a", rows * columns, small_numbers(1)),
                               input("ones", Axis == 0 ? columns : rows, constant(1.0)),
                               output("sums", Axis == 0 ? rows : columns, constant(0.0))},
                   .bytes_read = 8 * real(rows * columns),
                   .tolerance = 0};
  };
  const index side = square_side(asked.size);
  return {define("square", side, side), define("tall", whole_parts(asked.size, 19), 19),
          define("middling", whole_parts(asked.size, 300), 300),
          define("wide", 19, whole_parts(asked.size, 19))};
}

const registration added[] = {add_kernel(of_rows, problems<0>, {.reps = 2, .size = 40'000'000}),
                              add_kernel(of_columns, problems<1>, {.reps = 2, .size = 40'000'000})};

#elif BENCH_HOST || BENCH_CUBLAS

template <int Axis>
static rep baseline(pointer_workspace& data) {
  const auto rows = static_cast<int>(data.definition().shape.m),
             columns = static_cast<int>(data.definition().shape.n);
  const double* const a = data.pointer("a");
  double* const sums = data.pointer("sums");
#if BENCH_CUBLAS
  return [=, ones = data.pointer("ones")] {
    const double one = 1, zero = 0;
    gpu::check_cublas(cublasDgemv(gpu::cublas_handle(), Axis == 0 ? CUBLAS_OP_T : CUBLAS_OP_N,
                                  columns, rows, &one, a, columns, ones, 1, &zero, sums, 1));
  };
#else
  return [=] {
    std::fill_n(sums, Axis == 0 ? rows : columns, 0);
    host::serial::for_each(
        rows, columns, [=](index i, index j) { sums[Axis == 0 ? i : j] += a[i * columns + j]; });
  };
#endif
}

#if BENCH_CUBLAS
constexpr baseline_variant variant = gpu::vendor;
#else
constexpr baseline_variant variant = host::base_seq;
#endif
const registration added[] = {add_baseline(of_rows, variant, baseline<0>),
                              add_baseline(of_columns, variant, baseline<1>)};

#elif BENCH_SPANWISE

template <int Axis>
rep prepare(array_workspace& data) {
  const gemm_shape shape = data.definition().shape;
  return
      [q = data.queue(), a = data.part("a").reshaped(shape.m, shape.n), sums = data.part("sums")] {
        sw::launch(
            q, sw::args(sw::read(sw::elements(a)), sw::reduce(sw::sum, sums, sw::slices<Axis>(a))),
            [](auto, double value, auto sum) { sum += value; });
      };
}

const registration added[] = {add_spanwise(of_rows, "reduce slices", {{"default", prepare<0>}}),
                              add_spanwise(of_columns, "reduce slices", {{"default", prepare<1>}})};

#endif

}  // namespace bench::everyday_slice_sums
