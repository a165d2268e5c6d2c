#include <spanwise/gemm.hpp>

#include "bench/kernels/paths.hpp"

namespace bench::gemm {
namespace {

template <class T>
using batch = sw::part_of<T, 3, sw::layout_stride>;

template <class T>
batch<T> matrices(const sw::part_of<T>& values, index count, index rows, index columns,
                  bool transposed) {
  if (transposed) return sw::each_transposed(values.reshaped(count, columns, rows));
  return values.reshaped(count, rows, columns);
}

template <class T, class Path>
trial product(const dataset& initial, bool on_device, sw::gemm_tier tier, Path path) {
  auto data = std::make_unique<array_workspace>(initial, on_device);
  const gemm_shape shape = data->definition().shape;
  const auto a = matrices(data->part<T>("a"), shape.batches, shape.m, shape.k, shape.transpose_a);
  const auto b = matrices(data->part<T>("b"), shape.batches, shape.k, shape.n, shape.transpose_b);
  const auto c = matrices(data->part<T>("c"), shape.batches, shape.m, shape.n, false);
  const sw::queue q = data->queue();
  const sw::gemm_choice choice = sw::query_gemm(q, a, b, c, {.tier = tier}, path);
  return {std::move(data), [=] { sw::gemm(q, a, b, c, {.tier = tier}, path); },
          std::string(choice.kernel_name) +
              (choice.tier == sw::gemm_tier::tensor ? ", tensor tier" : ", exact tier")};
}

template <class T>
std::vector<implementation> variants(const char* kernel, sw::gemm_tier tier) {
  return variants_by_path(kernel, "gemm", tier == sw::gemm_tier::exact,
                          [tier](const dataset& initial, bool on_device, auto path) {
                            return product<T>(initial, on_device, tier, path);
                          });
}

const registration f64(variants<double>("Gemm_F64", sw::gemm_tier::exact));
const registration f32(variants<float>("Gemm_F32", sw::gemm_tier::exact));
const registration bf16(variants<sw::bf16>("Gemm_BF16", sw::gemm_tier::exact));
const registration f16(variants<sw::f16>("Gemm_F16", sw::gemm_tier::exact));
const registration bf16_tensor(variants<sw::bf16>("Gemm_BF16_TENSOR", sw::gemm_tier::tensor));
const registration f16_tensor(variants<sw::f16>("Gemm_F16_TENSOR", sw::gemm_tier::tensor));

}  // namespace
}  // namespace bench::gemm
