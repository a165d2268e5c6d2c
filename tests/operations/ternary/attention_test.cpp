// Attention against the reference, and its promises about bits.
#include "tests/operations/ternary/support.hpp"

namespace {

using ternary::attention_layout;

struct attention_case {
  index_t batch, queries, keys, shared_heads, group, features;
  attention_layout layout = attention_layout::token_major;
  bool causal = false;
  element_type query_type = element_type::f32, cache_type = element_type::f32,
               result_type = element_type::f32;
  index_t masks = 0;  ///< 1 for all of the batch, or one for each sequence.
  std::vector<std::int32_t> counts{};

  floats q = random_reals(batch * queries * heads() * features, 1, query_type);
  floats k = random_reals(batch * keys * shared_heads * features, 2, cache_type);
  floats v = random_reals(batch * keys * shared_heads * features, 3, cache_type);
  floats mask = hiding_some(random_reals(masks * queries * keys, 4));

  static floats hiding_some(floats offsets) {
    for (float& offset : offsets) offset = offset < -1 ? -infinity : offset;
    return offsets;
  }

  index_t heads() const { return shared_heads * group; }
  bool is_token_major() const { return layout == attention_layout::token_major; }

  index_t row(index_t sequence, index_t token, index_t tokens, index_t head,
              index_t all_heads) const {
    return sequence * tokens * all_heads +
           (is_token_major() ? token * all_heads + head : head * tokens + token);
  }

  floats result(const sw::queue& on, placement at = {}) const {
    placed_rows own_q(on, query_type, batch * queries * heads(), features, at, q);
    placed_rows own_k(on, cache_type, batch * keys * shared_heads, features, at, k);
    placed_rows own_v(on, cache_type, batch * keys * shared_heads, features, at, v);
    placed_rows out(on, result_type, batch * queries * heads(), features, at);
    const auto split = [&]<class Argument = ternary::input>(placed_rows& rows, index_t tokens,
                                                            index_t all_heads) {
      return is_token_major() ? rows.split<Argument>(batch, tokens, all_heads)
                              : rows.split<Argument>(batch, all_heads, tokens);
    };
    ternary::attention_options options{.causal = causal};
    if (masks == 1) options.mask = sw::view(mask.data(), queries, keys);
    if (masks > 1) options.mask = sw::view(mask.data(), masks, queries, keys);
    if (!counts.empty()) options.key_counts = counts;
    ternary::attention(on, layout, split(own_q, queries, heads()), split(own_k, keys, shared_heads),
                       split(own_v, keys, shared_heads),
                       split.operator()<ternary::output>(out, queries, heads()), options);
    return out.values();
  }

  std::vector<double> wanted(index_t sequence, index_t token, index_t head) const {
    const index_t filled = counts.empty() ? keys : counts[sequence];
    floats offsets(filled);
    for (index_t j = 0; j < filled; ++j) {
      if (masks > 0) offsets[j] = mask[(sequence % masks * queries + token) * keys + j];
      if (causal && j > token + filled - queries) offsets[j] = -infinity;
    }
    const auto cached = [&](const floats& all) {
      return [&](std::size_t j) {
        return row_of(all, row(sequence, static_cast<index_t>(j), keys, head / group, shared_heads),
                      features);
      };
    };
    return reference::attention(row_of(q, row(sequence, token, queries, head, heads()), features),
                                cached(k), cached(v), offsets,
                                1 / std::sqrt(static_cast<double>(features)));
  }

  bool holds(placement at = {}) const {
    const floats got = result(test_queue(), at);
    for (index_t i = 0; i < batch * queries * heads(); ++i) {
      const index_t sequence = i / heads() / queries, token = i / heads() % queries,
                    head = i % heads();
      if (!is_close(row_of(got, row(sequence, token, queries, head, heads()), features),
                    wanted(sequence, token, head), rounding_of(result_type) + 3e-6))
        return false;
    }
    return same_bits(got, result(cpu_queue()));
  }
};

TEST_CASE("attention: any sizes, types, layouts and masks, with the CPU's bits") {
  check_property([] {
    const index_t batch = arbitrary(0, 2),
                  keys = arbitrary(0, 1) == 0 ? arbitrary(0, 9) : arbitrary(0, 280);
    std::vector<std::int32_t> counts(arbitrary(0, 1) * batch);
    for (std::int32_t& count : counts) count = static_cast<std::int32_t>(arbitrary(0, keys));
    return attention_case{batch,
                          arbitrary(0, 5),
                          keys,
                          arbitrary(1, 2),
                          arbitrary(1, 5),
                          arbitrary(0, 1) == 0 ? 8 * arbitrary(0, 10) : arbitrary(1, 20),
                          static_cast<attention_layout>(arbitrary(0, 1)),
                          arbitrary(0, 1) == 0,
                          arbitrary_real(),
                          arbitrary_real(),
                          arbitrary_real(),
                          arbitrary(0, batch),
                          counts}
        .holds(arbitrary_placement());
  });
}

TEST_CASE("attention: wide heads and long caches") {
  using enum attention_layout;
  CHECK(attention_case{2, 1, 1100, 2, 4, 128, head_major, true, element_type::bf16,
                       element_type::bf16, element_type::bf16}
            .holds());
  CHECK(
      attention_case{1, 3, 130, 1, 2, 264, token_major, true, element_type::f32, element_type::f16}
          .holds());
  CHECK(attention_case{1, 2, 70, 1, 1, 1021}.holds());
}

TEST_CASE("attention: a token has the same bits in a prompt as when it is decoded alone") {
  const index_t tokens = 300, group = 3, features = 8;
  const attention_case prompt{
      1, tokens, tokens, 1, group, features, attention_layout::token_major, true};
  const floats all = prompt.result(test_queue());
  for (const index_t token : {0, 127, 128, 257, 299}) {
    attention_case step{1, 1, tokens, 1, group, features, attention_layout::token_major, true};
    step.counts = {static_cast<std::int32_t>(token + 1)};
    std::ranges::copy(row_of(prompt.q, token, group * features), step.q.begin());
    CHECK(step.holds());
    CHECK(same_bits(step.result(test_queue()), row_of(all, token, group * features)));
  }
}

TEST_CASE("attention: work too large for one pass") {
  if (SPANWISE_TARGET_EMULATED && !full_tests())
    return skip_because("on emulated devices it is slow, and runs with --full");
  // With one feature, the records are many and the arithmetic little. Counts hide most keys.
  constexpr index_t keys = 12'800;
  for (const auto& [batch, queries] : {std::pair{1, 70}, std::pair{3, 25}}) {
    attention_case large{batch,
                         queries,
                         keys,
                         1,
                         320,
                         1,
                         attention_layout::token_major,
                         true,
                         element_type::f32,
                         element_type::f32,
                         element_type::f32,
                         batch};
    large.counts.assign(batch, 3);
    large.counts.back() = 9;
    CHECK(large.holds());
  }
}

TEST_CASE("attention: hidden keys count for nothing, whatever they hold") {
  for (const index_t features : {3, 8}) {
    const auto rows_of = [=](const floats& values) {
      floats all;
      for (const float value : values) all.insert(all.end(), features, value);
      return all;
    };
    attention_case three{1, 2, 3, 1, 1, features};
    three.q = rows_of({0, 0});
    three.k = rows_of({0, 0, 0});
    three.v = rows_of({1, 2, 6});
    three.causal = true;
    CHECK(three.result(test_queue()) == rows_of({1.5F, 3}));

    three.causal = false;
    three.masks = 1;
    three.mask = {-infinity, -infinity, -infinity, 0, 0, 0};
    CHECK(three.result(test_queue()) == rows_of({0, 3}));

    three.k = rows_of({0, 0, not_a_number});
    three.v = rows_of({1, 2, not_a_number});
    three.mask = {0, 0, -infinity, 0, 0, 0};
    CHECK(same_bits(three.result(test_queue()), rows_of({1.5F, not_a_number})));
  }
}

TEST_CASE("attention: scores far apart neither overflow nor vanish") {
  attention_case steep{1, 2, 400, 1, 1, 8};
  steep.masks = 1;
  for (int j = 0; j < 800; ++j)
    steep.mask.push_back(j < 400 ? 64.0F * static_cast<float>(j) : -64.0F * static_cast<float>(j));
  CHECK(steep.holds());
}

TEST_CASE("attention: refusals name the cause") {
  const floats zeros(4096);
  floats result(4096);
  const auto refused = [&](const char* cause, sw::point<3> queries, sw::point<3> keys,
                           const ternary::attention_options& options = {},
                           sw::errc code = sw::errc::invalid_argument) {
    check_error(code, cause, [&] {
      const sw::view<const float, 3> cache(zeros.data(), keys);
      ternary::attention(test_queue(), attention_layout::token_major,
                         sw::view<const float, 3>(zeros.data(), queries), cache, cache,
                         sw::view<float, 3>(result.data(), queries), options);
    });
  };
  refused("5 query heads, which is no multiple of the 2", {1, 5, 4}, {3, 2, 4});
  refused("no multiple of the 0", {1, 5, 4}, {3, 0, 4});
  refused("query heads have 4 features but key heads have 8", {1, 2, 4}, {3, 2, 8});
  refused("heads have 1025 features", {1, 1, 1025}, {1, 1, 1025});
  refused("the scale is inf", {1, 2, 4}, {3, 2, 4}, {.scale = infinity});
  refused("mask is 3 x 1 but must be 1 x 1 x 3", {1, 2, 4}, {3, 2, 4},
          {.mask = sw::view(zeros.data(), 3, 1)});
  for (const std::int32_t count : {-1, 4})
    refused("a key count", {1, 2, 4}, {3, 2, 4}, {.key_counts = sw::view(&count, 1)},
            sw::errc::kernel_failure);
}

}  // namespace
