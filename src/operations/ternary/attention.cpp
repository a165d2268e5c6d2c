// Attention: validates a call once, and gives the kernel its axes in one order.
#include <cmath>

#include <spanwise/ternary.hpp>

#include "offload/ternary/kernels.hpp"
#include "src/operations/ternary/call.hpp"

namespace spanwise::ternary {

void attention(const queue& where, attention_layout layout, const input& queries, const input& keys,
               const input& values, const output& result, const attention_options& options) {
  using namespace detail;
  call attend("attention");
  attend.require(layout == attention_layout::token_major || layout == attention_layout::head_major,
                 "the layout ", static_cast<int>(layout), " is unknown");
  const int token_axis = layout == attention_layout::token_major ? 1 : 2,
            head_axis = 3 - token_axis;
  const auto q = attend.take<4>(queries, "queries", real);
  const auto k = attend.take<4>(keys, "keys", real);
  const auto v = attend.take<4>(values, "values", real, k.extents(), "like keys");
  const auto out = attend.take<4>(result, "result", real, q.extents(), "like queries");
  const index_t batch = q.extent(0), features = q.extent(3);
  const index_t heads = q.extent(head_axis), shared_heads = k.extent(head_axis);
  attend.require(k.extent(0) == batch, "queries have a batch of ", batch, " but keys one of ",
                 k.extent(0), "; they must match");
  attend.require(k.extent(3) == features, "query heads have ", features,
                 " features but key heads have ", k.extent(3), "; they must match");
  attend.require(features <= portable::max_features, "heads have ", features,
                 " features; they may have ", portable::max_features, " at most");
  attend.require(shared_heads > 0 ? heads % shared_heads == 0 : heads == 0, "there are ", heads,
                 " query heads, which is no multiple of the ", shared_heads, " key/value heads");
  if (options.scale && !std::isfinite(*options.scale))
    attend.require(false, "the scale is ", text_of(*options.scale), "; it must be finite");

  std::optional<argument<3>> mask;
  std::optional<argument<1>> counts;
  if (is_given(options.mask)) {
    const bool is_shared = internals::contents(options.mask).memory.rank < 3;
    mask = attend.take<3>(options.mask, "mask", element_type::f32,
                          {is_shared ? 1 : batch, q.extent(token_axis), k.extent(token_axis)},
                          "by batch, query and key");
  }
  if (is_given(options.key_counts))
    counts = attend.take<1>(options.key_counts, "key_counts", element_type::i32, {batch},
                            "one for each sequence");

  attend.run(where, [&](queue_call& running) {
    if (spanwise::detail::product(q.extents()) == 0) return;
    const auto by_token = [&](const argument<4>& given) {
      operand<4> placed = given.placed();
      std::swap(placed.extents[1], placed.extents[token_axis]);
      std::swap(placed.strides[1], placed.strides[token_axis]);
      return placed;
    };
    const portable::attention_problem problem{
        by_token(q),
        by_token(k),
        by_token(v),
        by_token(out),
        mask ? mask->placed() : operand<3>{},
        counts ? counts->placed() : operand<1>{},
        options.scale.value_or(1 / std::sqrt(static_cast<float>(features))),
        options.causal};
    const portable::attention_pass pass = portable::plan_attention(problem);
    const index_t floats = checked_product(running.name(), pass.tiles, pass.tile_floats);
    portable::attention(where, problem, pass,
                        spanwise::detail::temporary_for<float>(running, floats));
  });
}

}  // namespace spanwise::ternary
