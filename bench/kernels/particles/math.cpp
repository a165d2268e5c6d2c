#include <spanwise/launch.hpp>
#include <spanwise/math.hpp>

#include "bench/kernels/arrays.hpp"
#include "bench/problems/particles.hpp"

namespace bench::kernels::math {
namespace {

template <class T, T Function(T), int Calls>
rep sum_calls(array_workspace& data) {
  return [q = data.queue(), xs = data.part<T>("x"), ys = data.part<T>("y")] {
    sw::launch(q, sw::args(sw::read(sw::elements(xs)), sw::overwrite(sw::elements(ys))),
               [](index, T x, T& y) {
                 T sum = 0;
#if SPANWISE_DETAIL_GPU_PASS  // As the baseline does.
#pragma unroll 4
#endif
                 for (int call = 0; call < Calls; ++call, x += T{math_step}) sum += Function(x);
                 y = sum;
               });
  };
}

template <class T, T Function(T)>
implementation variant(const char* kernel) {
  const auto prepare = [](array_workspace& data) {
    return has_many_calls(data.definition()) ? sum_calls<T, Function, many_math_calls>(data)
                                             : sum_calls<T, Function, 1>(data);
  };
  return spanwise_variant(kernel, prepare, {"overwrite", "read", "elements"});
}

template <class T>
T own_power(T x) {
  return sw::pow(x, x);
}

const registration added(
    {variant<float, sw::exp>("Math_EXP_F32"), variant<double, sw::exp>("Math_EXP_F64"),
     variant<float, sw::log>("Math_LOG_F32"), variant<double, sw::log>("Math_LOG_F64"),
     variant<float, sw::sin>("Math_SIN_F32"), variant<double, sw::sin>("Math_SIN_F64"),
     variant<float, sw::cos>("Math_COS_F32"), variant<double, sw::cos>("Math_COS_F64"),
     variant<float, own_power>("Math_POW_F32"), variant<double, own_power>("Math_POW_F64")});

}  // namespace
}  // namespace bench::kernels::math
