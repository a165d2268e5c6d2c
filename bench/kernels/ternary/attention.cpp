// Attention of one new token in each sequence over its cached keys and values. The problem's shape
// holds the number of sequences as m and the number of keys as k.
#include "bench/kernels/ternary/model.hpp"

namespace bench::ternary_attention {

using namespace ternary;

constexpr char name[] = "Ternary_ATTENTION";
constexpr index query_heads = 20, shared_heads = 5, head_features = 128;

inline bool is_token_major(const problem& definition) { return definition.shape.transpose_b; }

#if BENCH_PROBLEM

template <class T>
problem define(index size, bool token_major) {
  const index batch = shrunk(32, size), keys = shrunk(4096, size);
  const index queries = batch * query_heads * head_features,
              cache = batch * keys * shared_heads * head_features;
  const auto expected_row = [=](const dataset& data, index row) {
    const index sequence = row / query_heads,
                head = row % query_heads / (query_heads / shared_heads);
    std::vector<float> latest;
    const auto cached = [&](const char* array) {
      return [&, array](std::size_t key) -> reference::reals {
        const auto j = static_cast<index>(key);
        const index at = sequence * keys * shared_heads +
                         (token_major ? j * shared_heads + head : head * keys + j);
        return latest = floats_of<T>(data, array, at * head_features, head_features);
      };
    };
    return reference::attention(floats_of<T>(data, "q", row * head_features, head_features),
                                cached("k"), cached("v"), std::vector<float>(keys),
                                1 / std::sqrt(real(head_features)));
  };
  return {.size = size,
          .shape = {.m = batch, .k = keys, .transpose_b = token_major},
          .label = std::string(type_name<T>) + (token_major ? "_token_major" : "_head_major"),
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

std::vector<problem> problems(const sizing& asked) {
  return {define<float>(asked.size, false), define<bf16>(asked.size, false),
          define<bf16>(asked.size, true)};
}

const registration added = add_kernel(name, problems, {.reps = 5, .position = 5});

#elif BENCH_SPANWISE && BENCH_HAS_TERNARY

template <class T>
rep attention_of(array_workspace& data) {
  const gemm_shape shape = data.definition().shape;
  const bool token_major = is_token_major(data.definition());
  const auto heads_of = [&](const char* array, index tokens, index heads) {
    return data.part<T>(array).reshaped(shape.m, token_major ? tokens : heads,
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

rep prepare(array_workspace& data) {
  return is_f32(data) ? attention_of<float>(data) : attention_of<sw::bf16>(data);
}

const registration added = add_spanwise(name, "ternary", {{"default", prepare}});

#endif

}  // namespace bench::ternary_attention
