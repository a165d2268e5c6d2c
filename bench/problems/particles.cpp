#include "bench/problems/particles.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "bench/problems/fill.hpp"
#include "bench/problems/kernel.hpp"
#include "bench/suite/verify.hpp"

namespace bench {

index deposit_nodes(index particles) { return std::max<index>(square_side(particles / 16), 1) + 1; }

namespace {

/// Larger than a GPU's cache.
constexpr index particles_size = 1 << 24;

double random_fraction(std::uint64_t seed, index i) {
  return static_cast<double>(random_bits(seed, i) >> 32) * 0x1p-32;
}

std::vector<problem> sort_problems(const sizing& asked) {
  const index n = asked.size;
  const auto key = [](index i) { return static_cast<std::uint32_t>(random_bits(1, i)); };
  const auto position = [](index i) { return static_cast<std::uint32_t>(i); };
  return {{.size = n,
           .label = "32_bit_pairs",
           .buffers = {input("keys", n, tabulate(key)), input("values", n, tabulate(position)),
                       output("sorted_keys", n, constant(std::uint32_t{0})),
                       output("sorted_values", n, constant(std::uint32_t{0}))},
           .bytes_read = 8 * real(n),
           .bytes_written = 8 * real(n),
           .tolerance = 0}};
}

problem deposit_problem(index n, bool is_sorted) {
  const index nodes = deposit_nodes(n), side = nodes - 1;
  const auto coordinate = [=](int axis) {
    return tabulate([=](index i) {
      const double place = is_sorted ? real(i) / real(n) : random_fraction(1, i);
      const auto cell = static_cast<index>(place * real(side * side));
      return real(axis == 0 ? cell / side : cell % side) + random_fraction(2 + axis, i);
    });
  };
  return {.size = n,
          .label = is_sorted ? "sorted" : "shuffled",
          .buffers = {input("x", n, coordinate(0)), input("y", n, coordinate(1)),
                      input("charge", n, tabulate([](index i) { return random_fraction(4, i); })),
                      output("density", nodes * nodes, constant(0.0))},
          .bytes_read = 8 * real(3 * n + nodes * nodes),
          .bytes_written = 8 * real(nodes * nodes),
          .flops = 14 * real(n),
          .accumulates = true,
          .tolerance = 0x1p-34};  // Some 64 addends, each rounded to a multiple of 2^-40.
}

std::vector<problem> deposit_problems(const sizing& asked) {
  return {deposit_problem(asked.size, true), deposit_problem(asked.size, false)};
}

template <class T>
problem math_problem(index n, int calls, double (*function)(double)) {
  const auto argument = [](index i) { return static_cast<T>(0.1 + 9 * random_fraction(1, i)); };
  return {.size = n,
          .label = calls == 1 ? "1_call" : std::to_string(calls) + "_calls",
          .buffers = {input("x", n, tabulate(argument)), output("y", n, constant(T{0}))},
          .bytes_read = sizeof(T) * real(n),
          .bytes_written = sizeof(T) * real(n),
          .iterations = real(n) * calls,
          .tolerance = (8 + calls) * static_cast<double>(std::numeric_limits<T>::epsilon()),
          .magnitude = real(calls),
          .reference = [=](const dataset& data) {
            constexpr index terms_in_a_call = 20;
            return expect_elements("y", 1, n, terms_in_a_call * calls, [=, &data](index, index i) {
              double sum = 0;
              T x = data.values<T>("x")[i];
              for (int call = 0; call < calls; ++call, x += T{math_step}) sum += function(x);
              return sum;
            });
          }};
}

template <class T>
kernel math_kernel(const std::string& name, double (*function)(double)) {
  const auto problems = [function](const sizing& asked) {
    return std::vector{math_problem<T>(asked.size, 1, function),
                       math_problem<T>(asked.size, many_math_calls, function)};
  };
  return {"Math_" + name + (sizeof(T) == 4 ? "_F32" : "_F64"), 5, problems, particles_size, true};
}

}  // namespace

std::vector<kernel> particles_kernels() {
  return {{"Particles_SORT", 5, sort_problems, particles_size, true},
          {"Particles_DEPOSIT", 5, deposit_problems, particles_size, true}};
}

std::vector<kernel> math_kernels() {
  const std::pair<const char*, double (*)(double)> functions[] = {
      {"EXP", [](double x) { return std::exp(x); }},
      {"LOG", [](double x) { return std::log(x); }},
      {"SIN", [](double x) { return std::sin(x); }},
      {"COS", [](double x) { return std::cos(x); }},
      {"POW", [](double x) { return std::pow(x, x); }}};
  std::vector<kernel> kernels;
  for (const auto& [name, function] : functions)
    kernels.insert(kernels.end(),
                   {math_kernel<float>(name, function), math_kernel<double>(name, function)});
  return kernels;
}

}  // namespace bench
