// The Ternary group, at the sizes of BitNet b1.58 2B4T. Below the default size, extents shrink.
#include "bench/problems/ternary.hpp"

#include <fmt/core.h>

#include <spanwise/float16.hpp>

#include "bench/problems/fill.hpp"
#include "bench/problems/kernel.hpp"
#include "bench/suite/verify.hpp"
#include "src/operations/ternary/reference.hpp"

namespace bench {
namespace ternary {
namespace {

namespace reference = spanwise::ternary::reference;
using spanwise::bf16;

index shrunk(index extent, index size) {
  return std::max<index>(extent * std::min(size, usual_size) / usual_size, 1);
}

/// q, k and v; the output; gate and up; down.
std::vector<product> layer_of(index m, index size) {
  const index width = shrunk(2560, size), hidden = shrunk(6912, size);
  return {{m, width, shrunk(3840, size)},
          {m, width, width},
          {m, width, 2 * hidden},
          {m, hidden, width}};
}

/// From 0 to `count - 1`. Threads can compute them in any order.
int scrambled(index i, std::uint64_t seed, unsigned count) {
  std::uint64_t bits = (static_cast<std::uint64_t>(i) + (seed << 40)) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
  return static_cast<int>((bits >> 32) * count >> 32);
}

template <class T>
T activation(index i, std::uint64_t seed) {
  return T(static_cast<float>(scrambled(i, seed, 255) - 127) / 64);
}

template <class T>
buffer random_input(const char* name, index length, std::uint64_t seed) {
  return input(name, length, tabulate([seed](index i) { return activation<T>(i, seed); }));
}

template <class T>
buffer unwritten_output(index length) {
  return output("y", length, constant(T(std::numeric_limits<float>::quiet_NaN())));
}

template <class T>
std::vector<float> floats_of(const dataset& data, const char* name, index first, index count) {
  const T* const values = data.values<T>(name) + first;
  std::vector<float> result(count);
  for (index i = 0; i < count; ++i) result[i] = static_cast<float>(values[i]);
  return result;
}

template <class T>
constexpr double rounding_of = std::is_same_v<T, float> ? 0x1p-23 : 0x1p-7;
template <class T>
constexpr const char* type_name = std::is_same_v<T, float> ? "f32" : "bf16";

/// Calls `row(i)`, which gives that row's values, for the first and last rows and some between.
expected_values expect_rows(index rows, index first, const auto& row,
                            expected_values found = {"y", {}}) {
  const index count = std::min<index>(rows, 12);
  for (index sample = 0; sample < count; ++sample) {
    const index i = count == 1 ? 0 : sample * (rows - 1) / (count - 1);
    const std::vector<double> values = row(i);
    found.values.insert(found.values.end(), values.begin(), values.end());
    for (index j = 0; j < std::ssize(values); ++j)
      found.positions.push_back(first + i * std::ssize(values) + j);
  }
  return found;
}

template <class T>
expected_values expected_products(const dataset& data) {
  expected_values found{"y", {}};
  for (const product& one : products_of(data.definition(), HUGE_VAL)) {
    const auto row = [&](index i) {
      const auto token =
          reference::quantise_activations(floats_of<T>(data, "x", one.x + i * one.k, one.k));
      const std::int8_t* const levels = data.values<std::int8_t>("w") + one.w;
      std::vector<double> values(one.n);
#pragma omp parallel for
      for (index j = 0; j < one.n; ++j)
        values[j] =
            static_cast<float>(T(reference::linear(token, levels + j * one.k, weight_scale)));
      return values;
    };
    found = expect_rows(one.m, one.y, row, std::move(found));
  }
  return found;
}

template <class T>
problem linear_problem(index size, const gemm_shape& shape, index layers, std::string label) {
  problem made{.size = size,
               .shape = shape,
               .label = std::move(label),
               .loops = static_cast<int>(std::max<index>(4 * layers, 1))};
  const std::vector<product> all = products_of(made, HUGE_VAL);
  const product last = all.back();
  // Each row starts with the largest magnitude, which makes its scale 64.
  const filler<T> activations = [all](std::span<T> x) {
    tabulate([](index i) { return activation<T>(i, 1); })(x);
    for (const product& one : all)
      for (index i = 0; i < one.m; ++i) x[one.x + i * one.k] = T(127.0F / 64);
  };
  made.buffers = {input("x", last.x + last.m * last.k, activations),
                  input("w", last.w + last.n * last.k, tabulate([](index i) {
                          return static_cast<std::int8_t>(scrambled(i, 2, 3) - 1);
                        })),
                  unwritten_output<T>(last.y + last.m * last.n)};
  for (const product& one : all) {
    made.bytes_read += real(one.n * one.k) / 4 + sizeof(T) * real(one.m * one.k);
    made.bytes_written += sizeof(T) * real(one.m * one.n);
    made.flops += 2 * real(one.m) * real(one.n * one.k);
  }
  made.tolerance = 2 * rounding_of<T>;
  made.reference = expected_products<T>;
  return made;
}

template <class T, index Tokens>
std::vector<problem> layer_problems(const sizing& asked) {
  std::vector<problem> problems;
  for (const product& one : layer_of(shrunk(Tokens, asked.size), asked.size)) {
    const gemm_shape shape{one.m, one.k, one.n};
    if (std::ranges::find(problems, shape, &problem::shape) == problems.end())
      problems.push_back(linear_problem<T>(asked.size, shape, 0, to_string(shape)));
  }
  return problems;
}

problem token_problem(index size) {
  return linear_problem<bf16>(size, {.m = 1}, shrunk(30, size), "");
}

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

template <class T>
problem attention_problem(index size, bool token_major) {
  const index batch = shrunk(32, size), keys = shrunk(4096, size);
  const index queries = batch * query_heads * head_features,
              cache = batch * keys * shared_heads * head_features;
  const auto expected_row = [=](const dataset& data, index row) {
    const index sequence = row / query_heads,
                head = row % query_heads / (query_heads / shared_heads);
    std::vector<float> latest;
    const auto cached = [&](const char* name) {
      return [&, name](std::size_t key) -> reference::reals {
        const auto j = static_cast<index>(key);
        const index at = sequence * keys * shared_heads +
                         (token_major ? j * shared_heads + head : head * keys + j);
        return latest = floats_of<T>(data, name, at * head_features, head_features);
      };
    };
    return reference::attention(floats_of<T>(data, "q", row * head_features, head_features),
                                cached("k"), cached("v"), std::vector<float>(keys),
                                1 / std::sqrt(real(head_features)));
  };
  return {.size = size,
          .shape = {.m = batch, .k = keys, .transpose_b = token_major},
          .label = fmt::format("{}_{}_major", type_name<T>, token_major ? "token" : "head"),
          .buffers = {random_input<T>("q", queries, 1), random_input<T>("k", cache, 2),
                      random_input<T>("v", cache, 3), unwritten_output<T>(queries)},
          .bytes_read = sizeof(T) * real(queries + 2 * cache),
          .bytes_written = sizeof(T) * real(queries),
          .flops = 4 * real(queries * keys),
          .tolerance = rounding_of<T> + 128 * rounding_of<float>,
          .reference = [=](const dataset& data) {
            return expect_rows(batch * query_heads, 0,
                               [&](index row) { return expected_row(data, row); });
          }};
}

/// The yardstick for the norm and attention: the vendor's copy of the f32 norm's bytes.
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

}  // namespace

std::vector<product> products_of(const problem& definition, double bytes_per_weight) {
  const gemm_shape shape = definition.shape;
  if (!is_whole_model(definition)) {
    const double cold_bytes =
        0x1p28 * std::pow(real(shrunk(usual_size, definition.size)) / usual_size, 3);
    const auto copies =
        static_cast<index>(cold_bytes / (bytes_per_weight * real(shape.n * shape.k))) + 1;
    return std::vector<product>(copies, {shape.m, shape.k, shape.n});
  }
  // The layers' weights have the same values, which keeps the data small.
  std::vector<product> all;
  for (index x = 0, y = 0; std::ssize(all) < definition.loops;) {
    index w = 0;
    for (const product& one : layer_of(shape.m, definition.size)) {
      all.push_back({one.m, one.k, one.n, x, w, y});
      x += one.m * one.k;
      w += one.n * one.k;
      y += one.m * one.n;
    }
  }
  return all;
}

}  // namespace ternary

std::vector<kernel> ternary_kernels() {
  using namespace ternary;
  std::vector<kernel> all{{"Ternary_TOKEN", 5, by_size(token_problem)},
                          {"Ternary_GEMM", 5, layer_problems<bf16, 2048>},
                          {"Ternary_GEMV", 50, layer_problems<float, 1>},
                          {"Ternary_RMSNORM", 5,
                           [](const sizing& asked) {
                             return std::vector{norm_problem<float>(asked.size),
                                                norm_problem<bf16>(asked.size)};
                           }},
                          {"Ternary_ATTENTION", 5,
                           [](const sizing& asked) {
                             return std::vector{attention_problem<float>(asked.size, false),
                                                attention_problem<bf16>(asked.size, false),
                                                attention_problem<bf16>(asked.size, true)};
                           }},
                          {"Ternary_BANDWIDTH", 5, by_size(copy_problem)}};
  for (kernel& one : all) one.runs_only_if_named = true;
  return all;
}

}  // namespace bench
