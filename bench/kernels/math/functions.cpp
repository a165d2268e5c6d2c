// spanwise's reproducible math functions beside CUDA's and the C library's.
#include "bench/kernels/sections.hpp"

namespace bench::math_functions {

/// In the order of the reports. `pow` raises its argument to itself.
enum class function { exp, log, sin, cos, pow };

/// Each kernel has two problems. With one call for each element, memory limits the speed. With this
/// many, at arguments `step` apart, arithmetic does.
constexpr int many_calls = 32;
constexpr double step = 0x1p-6;

inline bool has_many_calls(const problem& definition) {
  return definition.iterations > static_cast<double>(definition.size);
}

#if BENCH_PROBLEM

double evaluate(function which, double x) {
  switch (which) {
    case function::exp:
      return std::exp(x);
    case function::log:
      return std::log(x);
    case function::sin:
      return std::sin(x);
    case function::cos:
      return std::cos(x);
    default:
      return std::pow(x, x);
  }
}

template <class T>
problem define(index n, int calls, function which) {
  const auto argument = [](index i) { return static_cast<T>(0.1 + 9 * random_fraction(1, i)); };
  return {.size = n,
          .label = calls == 1 ? "1_call" : std::to_string(calls) + "_calls",
          .buffers = {input("x", n, tabulate(argument)), output("y", n, constant(T{0}))},
          .iterations = real(n) * calls,
          .tolerance = (8 + calls) * static_cast<double>(std::numeric_limits<T>::epsilon()),
          .magnitude = real(calls),
          .reference = [=](const dataset& data) {
            constexpr index terms_in_a_call = 20;
            return expect_elements("y", 1, n, terms_in_a_call * calls, [=, &data](index, index i) {
              double sum = 0;
              T x = data.values<T>("x")[i];
              for (int call = 0; call < calls; ++call, x += T{step}) sum += evaluate(which, x);
              return sum;
            });
          }};
}

template <function Function, class T>
static registration add(const char* name) {
  const auto problems = [](const sizing& asked) {
    return std::vector{define<T>(asked.size, 1, Function),
                       define<T>(asked.size, many_calls, Function)};
  };
  return add_kernel(name, problems,
                    {.reps = 5, .size = large_size, .position = static_cast<int>(Function)});
}

#elif BENCH_HOST || BENCH_CUDA

template <function Function, class T>
BENCH_DEVICE inline T evaluate(T x) {
  if constexpr (Function == function::exp) return std::exp(x);
  if constexpr (Function == function::log) return std::log(x);
  if constexpr (Function == function::sin) return std::sin(x);
  if constexpr (Function == function::cos) return std::cos(x);
  if constexpr (Function == function::pow) return std::pow(x, x);
}

template <class Loops, function Function, class T, int Calls>
void sum_calls(index n, const T* xs, T* ys) {
  Loops::for_each(n, [=] BENCH_DEVICE(index i) {
    T x = xs[i], sum = 0;
    BENCH_UNROLL(4)
    for (int call = 0; call < Calls; ++call, x += T{step}) sum += evaluate<Function>(x);
    ys[i] = sum;
  });
}

template <class Loops, function Function, class T>
rep baseline(pointer_workspace& data) {
  const auto run = has_many_calls(data.definition()) ? sum_calls<Loops, Function, T, many_calls>
                                                     : sum_calls<Loops, Function, T, 1>;
  return [run, n = data.extent(), x = data.pointer<T>("x"), y = data.pointer<T>("y")] {
    run(n, x, y);
  };
}

template <function Function, class T>
static registration add(const char* name) {
  return BENCH_ADD_BASELINES(name, baseline, Function, T);
}

#elif BENCH_SPANWISE

template <function Function, class T>
static T evaluate(T x) {
  if constexpr (Function == function::exp) return sw::exp(x);
  if constexpr (Function == function::log) return sw::log(x);
  if constexpr (Function == function::sin) return sw::sin(x);
  if constexpr (Function == function::cos) return sw::cos(x);
  if constexpr (Function == function::pow) return sw::pow(x, x);
}

template <function Function, class T, int Calls>
static rep sum_calls(array_workspace& data) {
  return [q = data.queue(), xs = data.part<T>("x"), ys = data.part<T>("y")] {
    sw::launch(q, sw::args(sw::read(sw::elements(xs)), sw::overwrite(sw::elements(ys))),
               [](index, T x, T& y) {
                 T sum = 0;
#if defined(__NVPTX__) || defined(__AMDGPU__)  // The baseline unrolls as far.
#pragma unroll 4
#endif
                 for (int call = 0; call < Calls; ++call, x += T{step})
                   sum += evaluate<Function>(x);
                 y = sum;
               });
  };
}

template <function Function, class T>
static registration add(const char* name) {
  const auto prepare = [](array_workspace& data) {
    return has_many_calls(data.definition()) ? sum_calls<Function, T, many_calls>(data)
                                             : sum_calls<Function, T, 1>(data);
  };
  return add_spanwise(name, "overwrite read elements", {{"default", prepare}});
}

#endif

#if BENCH_PROBLEM || BENCH_HOST || BENCH_CUDA || BENCH_SPANWISE
const registration added[] = {
    add<function::exp, float>("Math_EXP_F32"), add<function::exp, double>("Math_EXP_F64"),
    add<function::log, float>("Math_LOG_F32"), add<function::log, double>("Math_LOG_F64"),
    add<function::sin, float>("Math_SIN_F32"), add<function::sin, double>("Math_SIN_F64"),
    add<function::cos, float>("Math_COS_F32"), add<function::cos, double>("Math_COS_F64"),
    add<function::pow, float>("Math_POW_F32"), add<function::pow, double>("Math_POW_F64")};
#endif

}  // namespace bench::math_functions
