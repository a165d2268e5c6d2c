#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <spanwise/float16.hpp>

#include "bench/problems/fill.hpp"
#include "bench/problems/kernel.hpp"
#include "bench/suite/verify.hpp"

namespace bench {
namespace {

template <class T>
using arithmetic_of = std::conditional_t<std::is_same_v<T, double>, double, float>;

template <class T>
constexpr double epsilon_of = std::numeric_limits<T>::epsilon();
template <>
constexpr double epsilon_of<spanwise::bf16> = 0x1p-7;
template <>
constexpr double epsilon_of<spanwise::f16> = 0x1p-10;

// Uniform in [-1, 1), because zeros draw less power and so run faster.
template <class T>
filler<T> random_values(std::uint64_t seed) {
  return tabulate([seed](index i) {
    const std::uint64_t bits = random_bits(seed, i);
    return T(static_cast<arithmetic_of<T>>(static_cast<double>(bits >> 11) * 0x1p-52 - 1));
  });
}

// The exact tier's bits, written from docs/numerics.md. The batches' rows follow each other.
template <class T>
expected_values expected_product(const dataset& data) {
  using arithmetic = arithmetic_of<T>;
  constexpr index segment_length = 4096;
  const gemm_shape shape = data.definition().shape;
  const index m = shape.m, k = shape.k, n = shape.n;
  const T *all_a = data.values<T>("a"), *all_b = data.values<T>("b");
  return expect_elements("c", shape.batches * m, n, k, [=](index row, index j) {
    const index i = row % m;
    const T *a = all_a + row / m * m * k, *b = all_b + row / m * k * n;
    arithmetic total = 0;
    for (index first = 0; first < k; first += segment_length) {
      arithmetic sum = 0;
      for (index l = first; l < std::min(k, first + segment_length); ++l) {
        sum = std::fma(static_cast<arithmetic>(a[shape.transpose_a ? l * m + i : i * k + l]),
                       static_cast<arithmetic>(b[shape.transpose_b ? j * k + l : l * n + j]), sum);
      }
      total += sum;
    }
    return static_cast<double>(static_cast<arithmetic>(T(total)));
  });
}

template <class T>
problem gemm_problem(const gemm_shape& shape) {
  const index a = shape.batches * shape.m * shape.k, b = shape.batches * shape.k * shape.n;
  const index c = shape.batches * shape.m * shape.n;
  const T unwritten(std::numeric_limits<float>::quiet_NaN());
  // Terms have random signs, so both the sums and their errors grow as the root of k.
  const double root_of_k = std::sqrt(real(shape.k));
  return {.size = c,
          .shape = shape,
          .label = to_string(shape),
          .buffers = {input("a", a, random_values<T>(1)), input("b", b, random_values<T>(2)),
                      output("c", c, constant(unwritten))},
          .bytes_read = sizeof(T) * real(a + b),
          .bytes_written = sizeof(T) * real(c),
          .flops = 2 * real(c) * real(shape.k),
          .tolerance = 8 * root_of_k * epsilon_of<arithmetic_of<T>> + 2 * epsilon_of<T>,
          .magnitude = root_of_k / 3,
          .reference = expected_product<T>};
}

template <class T>
std::vector<problem> gemm_problems(const sizing& asked) {
  const index side = square_side(asked.size);
  if (asked.shapes.empty()) return {gemm_problem<T>({side, side, side})};
  std::vector<problem> problems;
  problems.reserve(asked.shapes.size());
  for (const gemm_shape& shape : asked.shapes) problems.push_back(gemm_problem<T>(shape));
  return problems;
}

}  // namespace

std::vector<kernel> gemm_kernels() {
  constexpr index reps = 5;
  return {{"Gemm_F64", reps, gemm_problems<double>},
          {"Gemm_F32", reps, gemm_problems<float>},
          {"Gemm_BF16", reps, gemm_problems<spanwise::bf16>},
          {"Gemm_F16", reps, gemm_problems<spanwise::f16>},
          {"Gemm_BF16_TENSOR", reps, gemm_problems<spanwise::bf16>},
          {"Gemm_F16_TENSOR", reps, gemm_problems<spanwise::f16>}};
}

}  // namespace bench
