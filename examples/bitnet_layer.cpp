// One layer of a model shaped like BitNet b1.58 2B4T, with seeded weights: a prompt, and then one
// more token through the key/value cache. It runs on the CPU and on the build's accelerator, and
// their results must have the same bits. Rotary embedding is left out.
#include <bit>
#include <cmath>
#include <cstdio>
#include <random>

#include <spanwise/spanwise.hpp>
#include <spanwise/ternary.hpp>

namespace sw = spanwise;
namespace ternary = spanwise::ternary;
using matrix = sw::array<float, 2>;

namespace {

constexpr sw::index_t width = 2560, hidden = 6912, heads = 20, shared_heads = 5, features = 128;
constexpr sw::index_t prompt_tokens = 19, context = 64;
constexpr float epsilon = 1e-5F;

/// The engine's output is standard, unlike that of the distributions.
class seeded_values {
 public:
  explicit seeded_values(const sw::queue& q) : q_(q) {}

  matrix reals(sw::index_t rows, sw::index_t columns, float middle) {
    matrix result(q_, rows, columns);
    for (float& value : std::span(result.overwrite_on_host().data(), result.size()))
      value = middle + static_cast<float>(engine_() % 1024) / 1024 - 0.5F;
    return result;
  }

  /// Packed as in a transformers checkpoint, with four codes of 0 to 2 in a byte.
  ternary::weights weights(sw::index_t n, sw::index_t k) {
    std::vector<std::byte> bytes(n / 4 * k);
    for (std::byte& byte : bytes) {
      const auto digits = engine_() % 81;
      byte = static_cast<std::byte>(digits % 3 | digits / 3 % 3 << 2 | digits / 9 % 3 << 4 |
                                    digits / 27 << 6);
    }
    const float weight_scale = 0.02F + static_cast<float>(engine_() % 16) / 1024;
    return ternary::import_transformers(q_, bytes, n, k, weight_scale,
                                        ternary::linear_class::autobitlinear);
  }

 private:
  sw::queue q_;
  std::mt19937_64 engine_;
};

class layer {
 public:
  layer(const sw::queue& home, seeded_values& seeded)
      : q(home),
        qkv(ternary::stack(
            q, {seeded.weights(width, width), seeded.weights(shared_heads * features, width),
                seeded.weights(shared_heads * features, width)})),
        attention_out(seeded.weights(width, width)),
        gate_up(ternary::stack(q, {seeded.weights(hidden, width), seeded.weights(hidden, width)})),
        down(seeded.weights(width, hidden)),
        gammas(seeded.reals(4, hidden, 1)) {}

  /// Updates the next tokens in place.
  void run(matrix& x) {
    add(x, project(attend(project(x, 0, qkv)), 1, attention_out));
    add(x, project(gated(project(x, 2, gate_up)), 3, down));
  }

 private:
  /// Every projection follows a norm.
  matrix project(const matrix& x, int norm, const ternary::weights& w) const {
    const auto gamma = gammas.whole().slice<0>(norm).part({0, w.columns()});
    sw::array<std::int8_t, 2> levels(q, x.extents());
    sw::array<float> scales(q, x.extent(0));
    matrix y(q, x.extent(0), w.rows());

    ternary::rms_norm_quantise(q, x, gamma, epsilon, levels, scales);
    ternary::linear(q, levels, scales, w, y);
    return y;
  }

  matrix attend(const matrix& projected) {
    const sw::index_t tokens = projected.extent(0), first = std::exchange(cached, cached + tokens);
    const auto all_heads = projected.whole().reshaped(tokens, heads + 2 * shared_heads, features);
    const auto queries = all_heads.part(sw::all, {0, heads}, sw::all);
    sw::copy(q, all_heads.part(sw::all, {heads, heads + 2 * shared_heads}, sw::all),
             cache.part({first, cached}, sw::all, sw::all));
    matrix result(q, tokens, width);

    const auto keys = cache.part({0, cached}, {0, shared_heads}, sw::all);
    const auto values = cache.part({0, cached}, {shared_heads, 2 * shared_heads}, sw::all);
    ternary::attention(q, ternary::attention_layout::token_major, queries, keys, values,
                       result.whole().reshaped(tokens, heads, features), {.causal = true});
    return result;
  }

  matrix gated(const matrix& both) const {
    matrix result(q, both.extent(0), hidden);
    sw::launch(q, sw::args(sw::overwrite(sw::elements(result)), sw::read(both)),
               [](auto at, float& out, auto in) {
                 const float gate = in[at] > 0 ? in[at] : 0;
                 out = gate * gate * in(at[0], hidden + at[1]);
               });
    return result;
  }

  void add(matrix& x, const matrix& change) const {
    sw::launch(q, sw::args(sw::update(sw::elements(x)), sw::read(sw::elements(change))),
               [](auto, float& sum, float term) { sum += term; });
  }

  sw::queue q;
  ternary::weights qkv, attention_out, gate_up, down;
  matrix gammas;
  sw::array<float, 3> cache{q, context, 2 * shared_heads, features};
  sw::index_t cached = 0;
};

/// FNV-1a over the results' bits, a value at a time.
std::uint64_t digest_on(const sw::queue& q) {
  seeded_values seeded(q);
  layer model(q, seeded);
  std::uint64_t digest = 0xcbf29ce484222325;
  for (const sw::index_t tokens : {prompt_tokens, sw::index_t{1}}) {
    matrix x = seeded.reals(tokens, width, 0);
    model.run(x);
    for (const float value : std::span(x.read_on_host().data(), x.size())) {
      if (!std::isfinite(value)) throw std::runtime_error("a result is not finite");
      digest = (digest ^ std::bit_cast<std::uint32_t>(value)) * 0x100000001b3;
    }
  }
  std::printf("%016llx on %s\n", static_cast<unsigned long long>(digest), q.device().name.c_str());
  return digest;
}

}  // namespace

int main() {
  const std::uint64_t on_cpu = digest_on(sw::queue(sw::backend::cpu));
  const sw::queue best;
  if (best.device().kind != sw::backend::cpu) return digest_on(best) == on_cpu ? 0 : 1;
  std::printf("no accelerator to compare with: %s\n", best.fallback_reason().c_str());
}
