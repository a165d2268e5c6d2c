// spanwise's reproducible math functions beside CUDA's and the C library's.
#include "bench/kernels/sections.hpp"

namespace bench::math_functions {

// Each function in the order of the reports: its name there, the least and the greatest x that an
// element starts from, and the call.
#define BENCH_MATH_FUNCTIONS(F)       \
  F(EXP, 0.1, 9.1, exp(x))            \
  F(LOG, 0.1, 9.1, log(x))            \
  F(SIN, 0.1, 9.1, sin(x))            \
  F(COS, 0.1, 9.1, cos(x))            \
  F(POW, 0.1, 9.1, pow(x, x))         \
  F(EXP2, 0.1, 9.1, exp2(x))          \
  F(EXPM1, 0.1, 9.1, expm1(x))        \
  F(LOG2, 0.1, 9.1, log2(x))          \
  F(LOG10, 0.1, 9.1, log10(x))        \
  F(LOG1P, 0.1, 9.1, log1p(x))        \
  F(CBRT, 0.1, 9.1, cbrt(x))          \
  F(HYPOT, 0.1, 9.1, hypot(x, 5 - x)) \
  F(TAN, 0.1, 9.1, tan(x))            \
  F(ASIN, -0.99, 0.49, asin(x))       \
  F(ACOS, -0.99, 0.49, acos(x))       \
  F(ATAN, -3, 3, atan(x))             \
  F(ATAN2, 0.1, 9.1, atan2(x, 5 - x)) \
  F(SINH, 0.1, 9.1, sinh(x))          \
  F(COSH, 0.1, 9.1, cosh(x))          \
  F(TANH, -3, 3, tanh(x))             \
  F(ASINH, 0.1, 9.1, asinh(x))        \
  F(ACOSH, 1.1, 10.1, acosh(x))       \
  F(ATANH, -0.99, 0.49, atanh(x))     \
  F(ERF, -3, 3, erf(x))               \
  F(ERFC, 0.1, 9.1, erfc(x))          \
  F(TGAMMA, 0.1, 9.1, tgamma(x))      \
  F(LGAMMA, 0.1, 9.1, lgamma(x))

#define BENCH_NAME(name, ...) name,
enum class function { BENCH_MATH_FUNCTIONS(BENCH_NAME) };
#undef BENCH_NAME

#if BENCH_CUDA
#define BENCH_MATH_INLINE __device__ __forceinline__
#else
#define BENCH_MATH_INLINE [[gnu::always_inline]] inline
#endif

/// The flags of each section decide whose functions these are.
template <function Function, class T>
BENCH_MATH_INLINE T evaluate(T x) {
#define BENCH_CALL(name, least, greatest, call) \
  if constexpr (Function == function::name) return std::call;
  BENCH_MATH_FUNCTIONS(BENCH_CALL)
#undef BENCH_CALL
}

/// With this many calls for each element, at arguments `step` apart, arithmetic limits the speed.
constexpr int many_calls = 32;
constexpr double step = 0x1p-6;

/// With one call memory does, which the first five functions are enough to show.
template <function Function>
constexpr int fewest_calls = Function <= function::POW ? 1 : many_calls;

inline bool has_many_calls(const problem& definition) {
  return definition.iterations > static_cast<double>(definition.size);
}

// The baseline and spanwise unroll equally far.
#if defined(__NVPTX__) || defined(__AMDGPU__) || BENCH_CUDA
#define BENCH_MATH_UNROLL _Pragma("unroll 4")
#else
#define BENCH_MATH_UNROLL _Pragma("GCC unroll 1")
#endif

/// One kernel serves every function, as one for each would take a minute to compile.
template <class T>
BENCH_MATH_INLINE T sum_of_calls(function which, T x) {
  T sum = 0;
  switch (which) {
#define BENCH_CASE(name, ...)                                   \
  case function::name:                                          \
    BENCH_MATH_UNROLL                                           \
    for (int call = 0; call < many_calls; ++call, x += T{step}) \
      sum += evaluate<function::name>(x);                       \
    break;
    BENCH_MATH_FUNCTIONS(BENCH_CASE)
#undef BENCH_CASE
  }
  return sum;
}

#if BENCH_PROBLEM

#define BENCH_DOMAIN(name, least, greatest, call) {least, greatest},
constexpr std::array<double, 2> domains[] = {BENCH_MATH_FUNCTIONS(BENCH_DOMAIN)};
#undef BENCH_DOMAIN

template <class T>
problem define(index n, int calls, function which, double (*exact)(double)) {
  const double least = domains[static_cast<int>(which)][0],
               greatest = domains[static_cast<int>(which)][1];
  const auto argument = [=](index i) {
    return static_cast<T>(least + (greatest - least) * random_fraction(1, i));
  };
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
              for (int call = 0; call < calls; ++call, x += T{step}) sum += exact(x);
              return sum;
            });
          }};
}

template <function Function, class T>
static registration add(const char* name) {
  const auto problems = [](const sizing& asked) {
    std::vector<problem> all;
    for (int calls = fewest_calls<Function>; calls <= many_calls; calls *= many_calls)
      all.push_back(define<T>(asked.size, calls, Function, evaluate<Function, double>));
    return all;
  };
  return add_kernel(name, problems,
                    {.reps = 5, .size = large_size, .position = static_cast<int>(Function)});
}

#elif BENCH_HOST || BENCH_CUDA

template <class Loops, class T>
void run_many_calls(function which, index n, const T* xs, T* ys) {
  Loops::for_each(n, [=] BENCH_DEVICE(index i) { ys[i] = sum_of_calls(which, xs[i]); });
}

template <class Loops, function Function, class T>
void run_one_call(function /*which*/, index n, const T* xs, T* ys) {
  Loops::for_each(n, [=] BENCH_DEVICE(index i) { ys[i] = evaluate<Function>(xs[i]); });
}

template <class T>
rep repeat(pointer_workspace& data, function which, void (*run)(function, index, const T*, T*)) {
  return [=, n = data.extent(), x = data.pointer<T>("x"), y = data.pointer<T>("y")] {
    run(which, n, x, y);
  };
}

template <class Loops, function Function, class T>
rep baseline(pointer_workspace& data) {
  if constexpr (fewest_calls<Function> == 1)
    if (!has_many_calls(data.definition()))
      return repeat<T>(data, Function, run_one_call<Loops, Function, T>);
  return repeat<T>(data, Function, run_many_calls<Loops, T>);
}

template <function Function, class T>
static registration add(const char* name) {
  return BENCH_ADD_BASELINES(name, baseline, Function, T);
}

#elif BENCH_SPANWISE

template <class T>
static rep repeat(array_workspace& data, auto body) {
  return [body, q = data.queue(), xs = data.part<T>("x"), ys = data.part<T>("y")] {
    sw::launch(q, sw::args(sw::read(sw::elements(xs)), sw::overwrite(sw::elements(ys))), body);
  };
}

template <class T>
static rep repeat_many_calls(array_workspace& data, function which) {
  return repeat<T>(data, [which](index, T x, T& y) { y = sum_of_calls(which, x); });
}

template <function Function, class T>
static rep prepare(array_workspace& data) {
  if constexpr (fewest_calls<Function> == 1)
    if (!has_many_calls(data.definition()))
      return repeat<T>(data, [](index, T x, T& y) { y = evaluate<Function>(x); });
  return repeat_many_calls<T>(data, Function);
}

template <function Function, class T>
static registration add(const char* name) {
  return add_spanwise(name, "overwrite read elements", {{"default", prepare<Function, T>}});
}

#endif

#if BENCH_PROBLEM || BENCH_HOST || BENCH_CUDA || BENCH_SPANWISE
#define BENCH_ADD(name, least, greatest, call)      \
  add<function::name, float>("Math_" #name "_F32"), \
      add<function::name, double>("Math_" #name "_F64"),
const registration added[] = {BENCH_MATH_FUNCTIONS(BENCH_ADD)};
#undef BENCH_ADD
#endif

}  // namespace bench::math_functions
