// The kernels of BitNet b1.58 models. Link to spanwise::ternary; no OpenMP flag is needed.
//
// "Real" arguments are float, bf16 or f16, in any mixture, and arithmetic is in float. Each
// operation gives a row the same bits on every back end and path, whatever else is in the batch.
// A refused call leaves its outputs untouched. docs/ternary.md has the formulas.
#pragma once

#include <optional>

#include <spanwise/gemm.hpp>
#include <spanwise/ternary/bitnet_rs.hpp>
#include <spanwise/ternary/weights.hpp>

namespace spanwise::ternary {

/// `sw::portable` or `sw::native`. By default, the native kernel where there is one.
class path {
 public:
  path() = default;

  template <spanwise::detail::gemm_path Path>
  path(spanwise::detail::path_tag<Path>) : contents_(Path) {
    static_assert(
        SPANWISE_NATIVE || Path != spanwise::detail::gemm_path::native,
        "spanwise: this build has no native kernels; use sw::portable or SPANWISE_NATIVE=ON");
  }

 private:
  friend struct spanwise::detail::internals;
  [[maybe_unused]] spanwise::detail::gemm_path contents_ = spanwise::detail::gemm_path::best;
};

/// y = x W', for real x of m x k and real y of m x n. Each row of x is quantised as by
/// `quantise_activations`, and the integer sums are exact.
SPANWISE_API void linear(const queue& where, const input& x, const weights& w, const output& y,
                         path kernel = {});

/// The same from activations that are already quantised: m x k int8 levels and m float scales.
SPANWISE_API void linear(const queue& where, const input& levels, const input& scales,
                         const weights& w, const output& y, path kernel = {});

/// The answer of `query_linear`.
struct linear_choice {
  const char* kernel_name;  ///< Lives as long as the library.
  bool is_native;
};

/// What `linear` would run for m rows of real activations.
SPANWISE_API linear_choice query_linear(const queue& where, index_t m, const weights& w,
                                        path kernel = {});

/// The absmax quantiser. For each row of real x, s = 127 / max(max |x|, 1e-5), and the int8 levels
/// are rint(x s). A row that is not finite gets a scale with which `linear` gives NaN.
SPANWISE_API void quantise_activations(const queue& where, const input& x, const output& levels,
                                       const output& scales);

/// y = x gamma / sqrt(mean(x^2) + epsilon), for each row. `epsilon` is finite and positive.
SPANWISE_API void rms_norm(const queue& where, const input& x, const input& gamma, float epsilon,
                           const output& y);

/// `rms_norm` into float and then `quantise_activations`, with their bits, as one kernel.
SPANWISE_API void rms_norm_quantise(const queue& where, const input& x, const input& gamma,
                                    float epsilon, const output& levels, const output& scales);

/// The order of the axes of queries, keys, values and results. Each may have a batch axis in front.
enum class attention_layout {
  token_major,  ///< Token, head, feature.
  head_major,   ///< Head, token, feature.
};

/// For `attention`.
struct attention_options {
  /// Query i of sq sees keys j <= i + skv - sq: the last query lines up with the last key.
  bool causal = false;
  /// Multiplies the scores. By default 1 / sqrt(features).
  std::optional<float> scale{};
  /// Floats of sq x skv, or batch x sq x skv, added to the scores. -infinity hides a key.
  input mask{};
  /// For a key/value cache: one int32 for each sequence, the number of its keys that are filled.
  /// It stands for skv above, and is read on the device, so a recording can follow a growing cache.
  input key_counts{};
};

/// softmax(scale Q K' + mask) V for each head, with no score matrix. With hq query heads and hkv
/// key/value heads, query head h uses head h / (hq / hkv). Heads have 1024 features at most.
/// A hidden key's contents do not matter, and a query that sees no key gives 0.
SPANWISE_API void attention(const queue& where, attention_layout layout, const input& queries,
                            const input& keys, const input& values, const output& result,
                            const attention_options& options = {});

}  // namespace spanwise::ternary
