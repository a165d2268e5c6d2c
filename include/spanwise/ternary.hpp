// These are the kernels of BitNet b1.58 models. Link to `spanwise::ternary`; no OpenMP flag is
// needed.
//
// Arguments of float, bf16 and f16 may be mixed, and arithmetic is in float. Each operation gives a
// row the same bits on every back end and path, whatever else is in the batch. A refused call
// leaves its outputs untouched. docs/guide/ternary.md has the formulas.
#pragma once

#include <optional>

#include <spanwise/gemm.hpp>
#include <spanwise/ternary/bitnet_rs.hpp>
#include <spanwise/ternary/weights.hpp>

namespace spanwise::ternary {

/// This says which kernel `linear` should run. `sw::portable` and `sw::native` convert to it.
class path {
 public:
  /// Asks for the native kernel where there is one, and otherwise for the portable one.
  path() = default;

  /// Asks for the kernel that the tag names.
  template <spanwise::detail::kernel_path Path>
  path(spanwise::detail::path_tag<Path> tag) : contents_(path_of(tag)) {}

 private:
  friend struct spanwise::detail::internals;
  [[maybe_unused]] spanwise::detail::kernel_path contents_ = spanwise::detail::kernel_path::best;
};

/// Computes y as x times W transposed, for x of m x k and y of m x n. Each of x and y is float,
/// bf16 or f16. Each row of x is quantised as by `quantise_activations`, and the integer sums are
/// exact.
SPANWISE_API void linear(const queue& where, const input& x, const weights& w, const output& y,
                         path kernel = {});

/// Computes the same product from activations that are already quantised, as m x k int8 levels and
/// m float scales.
SPANWISE_API void linear(const queue& where, const input& levels, const input& scales,
                         const weights& w, const output& y, path kernel = {});

/// This describes the kernel that `linear` would run. `query_linear` returns it.
struct linear_choice {
  /// This names the kernel. The text lives as long as the library.
  const char* kernel_name;
  /// This is true for a hand-tuned kernel, and false for the portable one.
  bool is_native;
};

/// Returns the kernel that `linear` would run for m rows of activations that are not yet quantised.
SPANWISE_API linear_choice query_linear(const queue& where, index_t m, const weights& w,
                                        path kernel = {});

/// Quantises each row of x, which is float, bf16 or f16, by its largest magnitude (absmax). The
/// row's scale is s = 127 / max(max |x|, 1e-5), and its int8 levels are rint(x s). A row that is
/// not finite gets a scale with which `linear` gives NaN.
SPANWISE_API void quantise_activations(const queue& where, const input& x, const output& levels,
                                       const output& scales);

/// Computes y = x gamma / sqrt(mean(x^2) + epsilon) for each row. Each of x, gamma and y is float,
/// bf16 or f16. `epsilon` must be finite and positive.
SPANWISE_API void rms_norm(const queue& where, const input& x, const input& gamma, float epsilon,
                           const output& y);

/// Does `rms_norm` into float and then `quantise_activations` in one kernel, with the same bits as
/// the two calls.
SPANWISE_API void rms_norm_quantise(const queue& where, const input& x, const input& gamma,
                                    float epsilon, const output& levels, const output& scales);

/// This is the order of the axes of queries, keys, values and results. Each of them may also have a
/// batch axis in front.
enum class attention_layout {
  /// The axes are token, head and feature.
  token_major,
  /// The axes are head, token and feature.
  head_major,
};

/// These are the options of `attention`. Below, a sequence has sq queries and skv keys.
struct attention_options {
  /// If this is set, query i sees only the keys j <= i + skv - sq, so that the last query lines up
  /// with the last key.
  bool causal = false;
  /// This multiplies the scores. By default it is 1 / sqrt(features).
  std::optional<float> scale{};
  /// If given, these floats of sq x skv, or of batch x sq x skv, are added to the scores. Minus
  /// infinity hides a key.
  input mask{};
  /// If given, this has one int32 for each sequence: the number of keys that its key/value cache
  /// holds so far. It takes the place of skv, and is read on the device, so a recording can follow
  /// a growing cache.
  input key_counts{};
};

/// Computes softmax(scale Q K^T + mask) V for each head, without storing the matrix of scores. Each
/// of the four tensors is float, bf16 or f16.
///
/// With hq query heads and hkv key/value heads, query head h uses head h / (hq / hkv). Heads have
/// 1024 features at most. A hidden key's contents do not matter, and a query that sees no key gives
/// 0.
SPANWISE_API void attention(const queue& where, attention_layout layout, const input& queries,
                            const input& keys, const input& values, const output& result,
                            const attention_options& options = {});

}  // namespace spanwise::ternary
