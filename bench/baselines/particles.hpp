// The groups Particles and Math, with the vendor's atomics, math functions and sort.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "bench/baselines/loops.hpp"
#include "bench/problems/particles.hpp"

namespace bench::baseline {

/// `Sort(n, keys, values, sorted_keys, sorted_values)` must be stable.
template <auto Sort>
rep sort_pairs(pointer_workspace& data) {
  const auto words = [&](const char* name) { return data.pointer<std::uint32_t>(name); };
  return [n = data.extent(), keys = words("keys"), values = words("values"),
          sorted_keys = words("sorted_keys"), sorted_values = words("sorted_values")] {
    Sort(n, keys, values, sorted_keys, sorted_values);
  };
}

template <class Loops>
void deposit_charges(index n, const double* xs, const double* ys, const double* charges,
                     double* density) {
  const index nodes = deposit_nodes(n);
  Loops::for_each(n, [=] BENCH_DEVICE(index particle) {
    const double x = xs[particle], y = ys[particle], charge = charges[particle];
    const int i = static_cast<int>(x), j = static_cast<int>(y);
    const double far = charge * (x - i), near = charge - far, up = y - j;
    double* const corner = density + i * nodes + j;
    Loops::atomic_add(corner[0], near * (1 - up));
    Loops::atomic_add(corner[1], near * up);
    Loops::atomic_add(corner[nodes], far * (1 - up));
    Loops::atomic_add(corner[nodes + 1], far * up);
  });
}

template <class Loops>
rep deposit(pointer_workspace& data) {
  return [n = data.extent(), x = data.pointer("x"), y = data.pointer("y"),
          charge = data.pointer("charge"),
          density = data.pointer("density")] { deposit_charges<Loops>(n, x, y, charge, density); };
}

enum class function { exp, log, sin, cos, pow };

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
    for (int call = 0; call < Calls; ++call, x += T{math_step}) sum += evaluate<Function>(x);
    ys[i] = sum;
  });
}

template <class Loops, function Function, class T>
rep math(pointer_workspace& data) {
  const auto run = has_many_calls(data.definition())
                       ? sum_calls<Loops, Function, T, many_math_calls>
                       : sum_calls<Loops, Function, T, 1>;
  return [run, n = data.extent(), x = data.pointer<T>("x"), y = data.pointer<T>("y")] {
    run(n, x, y);
  };
}

/// Every baseline of the two groups, as one variant. `sort` may be null.
template <class Loops>
std::vector<implementation> particles_and_math(const char* variant, site runs_on,
                                               const memory_space& space,
                                               rep (*sort)(pointer_workspace&)) {
  std::vector<implementation> variants;
  const auto add = [&](const char* kernel, rep (*prepare)(pointer_workspace&)) {
    variants.push_back(over_pointers(kernel, variant, runs_on, space, prepare));
  };
  if (sort != nullptr) add("Particles_SORT", sort);
  add("Particles_DEPOSIT", deposit<Loops>);
  add("Math_EXP_F32", math<Loops, function::exp, float>);
  add("Math_EXP_F64", math<Loops, function::exp, double>);
  add("Math_LOG_F32", math<Loops, function::log, float>);
  add("Math_LOG_F64", math<Loops, function::log, double>);
  add("Math_SIN_F32", math<Loops, function::sin, float>);
  add("Math_SIN_F64", math<Loops, function::sin, double>);
  add("Math_COS_F32", math<Loops, function::cos, float>);
  add("Math_COS_F64", math<Loops, function::cos, double>);
  add("Math_POW_F32", math<Loops, function::pow, float>);
  add("Math_POW_F64", math<Loops, function::pow, double>);
  return variants;
}

}  // namespace bench::baseline
