// spanwise's GEMM beside the vendors'. The _TENSOR kernels ask for the tensor tier, and the others
// for the exact one. A complex matrix is a buffer of twice as many reals.
#include "bench/kernels/sections.hpp"

#if BENCH_PROBLEM
#include <spanwise/float16.hpp>
#elif BENCH_SPANWISE
#include <complex>
#endif

namespace bench::gemm_products {

#if BENCH_PROBLEM

template <class T>
using arithmetic_of = std::conditional_t<std::is_same_v<T, double>, double, float>;

template <class T>
constexpr double epsilon_of = std::numeric_limits<T>::epsilon();
template <>
constexpr double epsilon_of<spanwise::bf16> = 0x1p-7;
template <>
constexpr double epsilon_of<spanwise::f16> = 0x1p-10;

// Uniform in [-1, 1). Zeros would flatter every variant, since a GPU then draws less power and runs
// at a higher clock rate.
template <class T>
filler<T> random_values(std::uint64_t seed) {
  return tabulate([seed](index i) {
    const std::uint64_t bits = random_bits(seed, i);
    return T(static_cast<arithmetic_of<T>>(static_cast<double>(bits >> 11) * 0x1p-52 - 1));
  });
}

// The exact tier's result, computed as the numeric contract states it. The batch's matrices are
// treated as one tall matrix.
template <class T, int Parts>
expected_values expected_product(const dataset& data) {
  using arithmetic = arithmetic_of<T>;
  constexpr index segment_length = 4096;
  const gemm_shape shape = data.definition().shape;
  const index m = shape.m, k = shape.k, n = shape.n;
  const T *all_a = data.values<T>("a"), *all_b = data.values<T>("b");
  return expect_elements(
      "c", shape.batches * m, n * Parts, k * Parts, [=](index row, index column) {
        const index i = row % m, j = column / Parts;
        const auto sum_of = [&](index a_part, index b_part) {
          const T* a = all_a + row / m * m * k * Parts + a_part;
          const T* b = all_b + row / m * k * n * Parts + b_part;
          arithmetic total = 0;
          for (index first = 0; first < k; first += segment_length) {
            arithmetic sum = 0;
            for (index l = first; l < std::min(k, first + segment_length); ++l) {
              sum = std::fma(
                  static_cast<arithmetic>(a[(shape.transpose_a ? l * m + i : i * k + l) * Parts]),
                  static_cast<arithmetic>(b[(shape.transpose_b ? j * k + l : l * n + j) * Parts]),
                  sum);
            }
            total += sum;
          }
          return total;
        };
        const arithmetic total = Parts == 1        ? sum_of(0, 0)
                                 : column % 2 == 0 ? sum_of(0, 0) - sum_of(1, 1)
                                                   : sum_of(1, 0) + sum_of(0, 1);
        return static_cast<double>(static_cast<arithmetic>(T(total)));
      });
}

template <class T, int Parts>
problem define(const gemm_shape& shape) {
  const index a = shape.batches * shape.m * shape.k, b = shape.batches * shape.k * shape.n;
  const index c = shape.batches * shape.m * shape.n;
  const T unwritten(std::numeric_limits<float>::quiet_NaN());
  // Terms have random signs, so both the sums and their errors grow as the root of k.
  const double root_of_k = std::sqrt(real(shape.k * Parts));
  return {.size = c,
          .shape = shape,
          .label = to_string(shape),
          .buffers = {input("a", a * Parts, random_values<T>(1)),
                      input("b", b * Parts, random_values<T>(2)),
                      output("c", c * Parts, constant(unwritten))},
          .flops = 2 * Parts * Parts * real(c) * real(shape.k),
          .tolerance = 8 * root_of_k * epsilon_of<arithmetic_of<T>> + 2 * epsilon_of<T>,
          .magnitude = root_of_k / 3,
          .reference = expected_product<T, Parts>};
}

template <class T, int Parts>
std::vector<problem> problems_of(const sizing& asked) {
  const index side = square_side(asked.size);
  if (asked.shapes.empty()) return {define<T, Parts>({side, side, side})};
  std::vector<problem> problems;
  problems.reserve(asked.shapes.size());
  for (const gemm_shape& shape : asked.shapes) problems.push_back(define<T, Parts>(shape));
  return problems;
}

template <class T, int Parts = 1>
registration add(const char* name, int position) {
  return add_kernel(name, problems_of<T, Parts>, {.reps = 5, .position = position});
}

const registration added[] = {add<double>("Gemm_F64", 1),
                              add<float>("Gemm_F32", 2),
                              add<spanwise::bf16>("Gemm_BF16", 3),
                              add<spanwise::f16>("Gemm_F16", 4),
                              add<spanwise::bf16>("Gemm_BF16_TENSOR", 5),
                              add<spanwise::f16>("Gemm_F16_TENSOR", 6),
                              add<double, 2>("Gemm_C64", 7),
                              add<float, 2>("Gemm_C32", 8)};

#elif BENCH_OPENBLAS

template <class T, auto Gemm, int Parts = 1>
rep blas_product(pointer_workspace& data) {
  const gemm_shape shape = data.definition().shape;
  const T *a = data.pointer<T>("a"), *b = data.pointer<T>("b");
  T* c = data.pointer<T>("c");
  static constexpr T factors[2][2] = {{0, 0}, {1, 0}};
  const auto factor = [](int value) {
    if constexpr (Parts == 2) {
      return factors[value];
    } else {
      return factors[value][0];
    }
  };
  return [=] {
    const auto m = static_cast<blasint>(shape.m), k = static_cast<blasint>(shape.k),
               n = static_cast<blasint>(shape.n);
    for (index batch = 0; batch < shape.batches; ++batch) {
      Gemm(CblasRowMajor, shape.transpose_a ? CblasTrans : CblasNoTrans,
           shape.transpose_b ? CblasTrans : CblasNoTrans, m, n, k, factor(1),
           a + batch * m * k * Parts, shape.transpose_a ? m : k, b + batch * k * n * Parts,
           shape.transpose_b ? k : n, factor(0), c + batch * m * n * Parts, n);
    }
  };
}

const registration added[] = {
    add_baseline("Gemm_F64", host::vendor, blas_product<double, cblas_dgemm>),
    add_baseline("Gemm_F32", host::vendor, blas_product<float, cblas_sgemm>),
    add_baseline("Gemm_C64", host::vendor, blas_product<double, cblas_zgemm, 2>),
    add_baseline("Gemm_C32", host::vendor, blas_product<float, cblas_cgemm, 2>)};

#elif BENCH_CUBLAS

using namespace gpu;

// cuBLAS is column-major, so it computes the transpose of C from B and A.
template <class Scalar, cudaDataType Type, cublasComputeType_t Compute>
rep cublas_product(pointer_workspace& data) {
  const gemm_shape shape = data.definition().shape;
  const void *a = data.untyped_pointer("a"), *b = data.untyped_pointer("b");
  void* c = data.untyped_pointer("c");
  return [=, handle = cublas_handle()] {
    const auto m = static_cast<int>(shape.m), k = static_cast<int>(shape.k),
               n = static_cast<int>(shape.n);
    const cublasOperation_t of_a = shape.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N;
    const cublasOperation_t of_b = shape.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N;
    const int lda = shape.transpose_a ? m : k, ldb = shape.transpose_b ? k : n;
    const Scalar one[] = {1, 0}, zero[] = {0, 0};  // A real product reads only the first part.
    if (shape.batches == 1) {
      check_cublas(cublasGemmEx(handle, of_b, of_a, n, m, k, one, b, Type, ldb, a, Type, lda, zero,
                                c, Type, n, Compute, CUBLAS_GEMM_DEFAULT));
    } else {
      check_cublas(cublasGemmStridedBatchedEx(handle, of_b, of_a, n, m, k, one, b, Type, ldb,
                                              shape.k * n, a, Type, lda, shape.m * k, zero, c, Type,
                                              n, shape.m * n, static_cast<int>(shape.batches),
                                              Compute, CUBLAS_GEMM_DEFAULT));
    }
  };
}

// The default math mode keeps TF32 out of f32 products. The peer of the exact tier for 16-bit types
// is the pedantic mode, which uses no tensor cores.
const registration added[] = {
    add_baseline("Gemm_F64", vendor, cublas_product<double, CUDA_R_64F, CUBLAS_COMPUTE_64F>),
    add_baseline("Gemm_F32", vendor, cublas_product<float, CUDA_R_32F, CUBLAS_COMPUTE_32F>),
    add_baseline("Gemm_BF16", vendor,
                 cublas_product<float, CUDA_R_16BF, CUBLAS_COMPUTE_32F_PEDANTIC>),
    add_baseline("Gemm_F16", vendor,
                 cublas_product<float, CUDA_R_16F, CUBLAS_COMPUTE_32F_PEDANTIC>),
    add_baseline("Gemm_BF16_TENSOR", vendor,
                 cublas_product<float, CUDA_R_16BF, CUBLAS_COMPUTE_32F>),
    add_baseline("Gemm_F16_TENSOR", vendor, cublas_product<float, CUDA_R_16F, CUBLAS_COMPUTE_32F>),
    add_baseline("Gemm_C64", vendor, cublas_product<double, CUDA_C_64F, CUBLAS_COMPUTE_64F>),
    add_baseline("Gemm_C32", vendor, cublas_product<float, CUDA_C_32F, CUBLAS_COMPUTE_32F>)};

#elif BENCH_ROCBLAS

using namespace gpu;

// rocBLAS is column-major, so it computes the transpose of C from B and A.
template <class Scalar, rocblas_datatype Type>
rep rocblas_product(pointer_workspace& data) {
  const gemm_shape shape = data.definition().shape;
  const void *a = data.untyped_pointer("a"), *b = data.untyped_pointer("b");
  void* c = data.untyped_pointer("c");
  return [=, handle = shared_rocblas_handle()] {
    const auto m = static_cast<int>(shape.m), k = static_cast<int>(shape.k),
               n = static_cast<int>(shape.n);
    const auto operation = [](bool transposed) {
      return transposed ? rocblas_operation_transpose : rocblas_operation_none;
    };
    const Scalar one = 1, zero = 0;
    check_rocblas(rocblas_gemm_strided_batched_ex(
        handle, operation(shape.transpose_b), operation(shape.transpose_a), n, m, k, &one, b, Type,
        shape.transpose_b ? k : n, shape.k * n, a, Type, shape.transpose_a ? m : k, shape.m * k,
        &zero, c, Type, n, shape.m * n, c, Type, n, shape.m * n, static_cast<int>(shape.batches),
        sizeof(Scalar) == 8 ? rocblas_datatype_f64_r : rocblas_datatype_f32_r,
        rocblas_gemm_algo_standard, 0, rocblas_gemm_flags_none));
  };
}

// rocBLAS has no pedantic mode, so the exact tier's 16-bit kernels have no peer here.
const registration added[] = {
    add_baseline("Gemm_F64", vendor, rocblas_product<double, rocblas_datatype_f64_r>),
    add_baseline("Gemm_F32", vendor, rocblas_product<float, rocblas_datatype_f32_r>),
    add_baseline("Gemm_BF16_TENSOR", vendor, rocblas_product<float, rocblas_datatype_bf16_r>),
    add_baseline("Gemm_F16_TENSOR", vendor, rocblas_product<float, rocblas_datatype_f16_r>)};

#elif BENCH_SPANWISE

template <class T>
using batch = sw::part_of<T, 3, sw::layout_stride>;

template <class T>
batch<T> matrices(const sw::part_of<T>& values, index count, index rows, index columns,
                  bool transposed) {
  if (transposed) return sw::each_transposed(values.reshaped(count, columns, rows));
  return values.reshaped(count, rows, columns);
}

template <class T, class Real, class Path>
trial product(const dataset& initial, bool on_device, sw::gemm_tier tier, Path path) {
  auto data = std::make_unique<array_workspace>(initial, on_device);
  const gemm_shape shape = data->definition().shape;
  const auto a =
      matrices(data->numbers<T, Real>("a"), shape.batches, shape.m, shape.k, shape.transpose_a);
  const auto b =
      matrices(data->numbers<T, Real>("b"), shape.batches, shape.k, shape.n, shape.transpose_b);
  const auto c = matrices(data->numbers<T, Real>("c"), shape.batches, shape.m, shape.n, false);
  const sw::queue q = data->queue();
  const sw::gemm_choice choice = sw::query_gemm(q, a, b, c, {.tier = tier}, path);
  return {std::move(data), [=] { sw::gemm(q, a, b, c, {.tier = tier}, path); },
          std::string(choice.kernel_name) +
              (choice.tier == sw::gemm_tier::tensor ? ", tensor tier" : ", exact tier")};
}

template <class T, class Real = T>
registration add(const char* name, sw::gemm_tier tier) {
  return add_both_paths(name, "gemm", tier == sw::gemm_tier::exact,
                        [tier](const dataset& initial, bool on_device, auto path) {
                          return product<T, Real>(initial, on_device, tier, path);
                        });
}

const registration added[] = {add<double>("Gemm_F64", sw::gemm_tier::exact),
                              add<float>("Gemm_F32", sw::gemm_tier::exact),
                              add<sw::bf16>("Gemm_BF16", sw::gemm_tier::exact),
                              add<sw::f16>("Gemm_F16", sw::gemm_tier::exact),
                              add<sw::bf16>("Gemm_BF16_TENSOR", sw::gemm_tier::tensor),
                              add<sw::f16>("Gemm_F16_TENSOR", sw::gemm_tier::tensor),
                              add<std::complex<double>, double>("Gemm_C64", sw::gemm_tier::exact),
                              add<std::complex<float>, float>("Gemm_C32", sw::gemm_tier::exact)};

#endif

}  // namespace bench::gemm_products
