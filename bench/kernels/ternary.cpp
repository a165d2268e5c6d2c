#include <spanwise/recording.hpp>
#include <spanwise/ternary.hpp>

#include "bench/kernels/paths.hpp"
#include "bench/problems/ternary.hpp"

namespace bench::ternary {
namespace {

namespace bitnet = sw::ternary;

template <class T>
trial linear_layers(const dataset& initial, bool on_device, bitnet::path path) {
  auto data = std::make_unique<array_workspace>(initial, on_device);
  const sw::queue q = data->queue();
  std::map<index, bitnet::weights> imported;
  std::vector<rep> layers;
  std::string kernel_name;
  for (const product& one : products_of(initial.definition(), 0.25)) {
    if (!imported.contains(one.w)) {
      const sw::view levels(initial.values<std::int8_t>("w") + one.w, one.n, one.k);
      imported.emplace(one.w, bitnet::import_levels(q, levels, weight_scale));
    }
    const bitnet::weights own = bitnet::stack(q, {imported.at(one.w)});
    const auto x = data->part<T>("x").part({one.x, one.x + one.m * one.k}).reshaped(one.m, one.k);
    const auto y = data->part<T>("y").part({one.y, one.y + one.m * one.n}).reshaped(one.m, one.n);
    layers.emplace_back([=] { bitnet::linear(q, x, own, y, path); });
    kernel_name = bitnet::query_linear(q, one.m, own, path).kernel_name;
  }
  if (!is_whole_model(initial.definition()))
    return {std::move(data), in_turn(std::move(layers)), kernel_name};
  const sw::recording token(q, [&] {
    for (const rep& layer : layers) layer();
  });
  return {std::move(data), [token] { token.replay(); },
          kernel_name + (token.is_graph() ? ", as a graph" : "")};
}

template <class T>
std::vector<implementation> linear_variants(const char* kernel) {
  return variants_by_path(kernel, "ternary", true, linear_layers<T>);
}

bool is_f32(const workspace& data) {
  return *data.definition().buffers.front().type == typeid(float);
}

template <class T>
rep norm_of(array_workspace& data) {
  const gemm_shape shape = data.definition().shape;
  const auto x = data.part<T>("x").reshaped(shape.m, shape.k),
             y = data.part<T>("y").reshaped(shape.m, shape.k);
  return [=, q = data.queue(), gamma = data.part<T>("gamma")] {
    bitnet::rms_norm(q, x, gamma, epsilon, y);
  };
}

template <class T>
rep attention_of(array_workspace& data) {
  const gemm_shape shape = data.definition().shape;
  const bool token_major = is_token_major(data.definition());
  const auto heads_of = [&](const char* name, index tokens, index heads) {
    return data.part<T>(name).reshaped(shape.m, token_major ? tokens : heads,
                                       token_major ? heads : tokens, head_features);
  };
  const auto queries = heads_of("q", 1, query_heads), result = heads_of("y", 1, query_heads);
  const auto keys = heads_of("k", shape.k, shared_heads),
             values = heads_of("v", shape.k, shared_heads);
  const auto layout =
      token_major ? bitnet::attention_layout::token_major : bitnet::attention_layout::head_major;
  return [=, q = data.queue()] {
    bitnet::attention(q, layout, queries, keys, values, result, {.causal = true});
  };
}

rep norm(array_workspace& data) {
  return is_f32(data) ? norm_of<float>(data) : norm_of<sw::bf16>(data);
}

rep attend(array_workspace& data) {
  return is_f32(data) ? attention_of<float>(data) : attention_of<sw::bf16>(data);
}

const registration token(linear_variants<sw::bf16>("Ternary_TOKEN"));
const registration gemm(linear_variants<sw::bf16>("Ternary_GEMM"));
const registration gemv(linear_variants<float>("Ternary_GEMV"));
const registration others({spanwise_variant("Ternary_RMSNORM", norm, {"ternary"}),
                           spanwise_variant("Ternary_ATTENTION", attend, {"ternary"})});

}  // namespace
}  // namespace bench::ternary
