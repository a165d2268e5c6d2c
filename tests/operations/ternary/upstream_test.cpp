// Every kernel and importer against what upstream code gives.
#include <map>
#include <sstream>

#include "tests/operations/ternary/support.hpp"

namespace {

namespace bitnet_rs = ternary::bitnet_rs;

/// One case of upstream_values.txt.
class upstream {
 public:
  explicit upstream(const std::string& name) {
    std::istringstream text(
#include "upstream_values.inc"
    );
    std::string line;
    while (std::getline(text, line) && line != "case " + name) continue;
    while (std::getline(text, line) && !line.empty())
      fields_[line.substr(0, line.find(' '))] = line.substr(line.find(' ') + 1);
  }

  bool has(const char* field) const { return fields_.contains(field); }
  const std::string& text(const char* field) const { return fields_.at(field); }
  index_t operator[](const char* field) const { return std::stoll(text(field)); }
  float real(const char* field) const { return std::stof(text(field)); }

  floats reals(const char* field) const {
    floats values;
    std::istringstream words(text(field));
    for (std::string word; words >> word;) values.push_back(std::stof(word));
    return values;
  }

  levels integers(const char* field) const {
    const floats values = reals(field);
    return {values.begin(), values.end()};
  }

  bytes hex(const char* field = "packed_hex") const {
    bytes values;
    for (std::size_t i = 0; i < text(field).size(); i += 2)
      values.push_back(static_cast<std::uint8_t>(std::stoi(text(field).substr(i, 2), nullptr, 16)));
    return values;
  }

  levels t() const {
    levels values;
    for (const char sign : text("t"))
      if (sign != ' ') values.push_back(static_cast<std::int8_t>((sign == '+') - (sign == '-')));
    return values;
  }

 private:
  std::map<std::string, std::string> fields_;
};

/// The rows that `values` has, for as long as it lives.
template <class Values>
auto in_rows(Values&& values, index_t rows) {
  return sw::view(values.data(), rows, std::ssize(values) / rows);
}

std::span<const std::byte> raw(const bytes& values) { return std::as_bytes(std::span(values)); }

TEST_CASE("upstream: matmul_i2s") {
  for (const char* name : {"rs_matmul_codes", "rs_matmul_full_range"}) {
    const upstream known(name);
    floats c(known["m"] * known["n"]);
    bitnet_rs::matmul_i2s(test_queue(), in_rows(known.integers("a"), known["m"]),
                          in_rows(known.hex("b_hex"), known["k"]), in_rows(c, known["m"]));
    CHECK(c == known.reals("c"));
  }
}

TEST_CASE("upstream: BitNet-rs's quantisers") {
  int type = 0;
  for (const char* name : {"rs_quantize_i2_s", "rs_quantize_tl1", "rs_quantize_tl2"}) {
    const upstream known(name);
    bytes packed(known.hex().size(), 0xff);
    floats scales(known.reals("scales").size());
    bitnet_rs::quantise(test_queue(), static_cast<bitnet_rs::quantisation>(type++),
                        known.reals("x"), packed, scales);
    CHECK(packed == known.hex());
    CHECK(scales == known.reals("scales"));
  }
}

TEST_CASE("upstream: BitNet-rs's packed products") {
  const upstream i2s("rs_packed_matmul");
  floats y(i2s["m"] * i2s["n"]);
  bitnet_rs::i2s_matmul_f32(test_queue(), in_rows(i2s.reals("x"), i2s["m"]),
                            in_rows(i2s.hex(), i2s["n"]), in_rows(i2s.reals("scales"), i2s["n"]),
                            i2s["block"], in_rows(y, i2s["m"]));
  CHECK(is_close(y, i2s.reals("y")));

  for (const char* name : {"qk256_gemv_tail", "qk256_gemv_scaled", "gguf_i2s_misread_as_qk256"}) {
    const upstream known(name);
    const index_t n = known["n"];
    const floats scales = known.has("scales") ? known.reals("scales") : floats{};
    y.assign(n, 0);
    bitnet_rs::qk256_gemv(test_queue(), known.reals("x"),
                          sw::view(known.hex().data(), n, (known["k"] + 255) / 256 * 64), y,
                          scales.empty() ? ternary::input{} : in_rows(scales, n));
    CHECK(y == known.reals(known.has("y") ? "y" : "y_qk256"));
  }
}

TEST_CASE("upstream: RMSNorm") {
  for (const char* name : {"rmsnorm_eps_1e-05", "rmsnorm_eps_1e-06"}) {
    const upstream known(name);
    floats y(known["rows"] * known["d"]);
    ternary::rms_norm(test_queue(), in_rows(known.reals("x"), known["rows"]), known.reals("gamma"),
                      known.real("eps"), in_rows(y, known["rows"]));
    CHECK(is_close(y, known.reals("y")));
  }
}

TEST_CASE("upstream: attention") {
  for (const char* name : {"attention_gqa_causal", "attention_head_major",
                           "attention_cached_causal", "attention_additive_mask"}) {
    const upstream known(name);
    const bool token_major = known.text("layout") == "token_major";
    const auto heads_of = [&](auto&& values, const char* tokens, const char* heads) {
      return sw::view(values.data(), known[token_major ? tokens : heads],
                      known[token_major ? heads : tokens], known["d"]);
    };
    const floats mask = known.has("mask") ? known.reals("mask") : floats{};
    ternary::attention_options options{.causal = known["causal"] != 0};
    if (known.has("scale")) options.scale = known.real("scale");
    if (known.has("mask")) options.mask = in_rows(mask, known["sq"]);
    floats result(known.reals("q").size());
    ternary::attention(
        test_queue(),
        token_major ? ternary::attention_layout::token_major
                    : ternary::attention_layout::head_major,
        heads_of(known.reals("q"), "sq", "hq"), heads_of(known.reals("k"), "skv", "hkv"),
        heads_of(known.reals("v"), "skv", "hkv"), heads_of(result, "sq", "hq"), options);
    CHECK(is_close(result, known.reals("o")));
  }
}

TEST_CASE("upstream: the b1.58 quantisers") {
  for (const char* name : {"absmean_random", "absmean_ties", "absmean_zeros"}) {
    const upstream known(name);
    const floats master = known.reals("w");
    levels t(master.size(), 9);
    const float scale = ternary::quantise_weights(test_queue(), in_rows(master, known["n"]),
                                                  in_rows(t, known["n"]));
    CHECK(t == known.t());
    CHECK(std::abs(scale / (known.has("scale") ? known.real("scale") : 1e-5F) - 1) < 1e-6);
    CHECK(ternary::import_master(test_queue(), in_rows(master, known["n"])).dequantised() ==
          scaled(t, scale));
  }

  const upstream known("absmax_rows");
  levels quantised(known["m"] * known["k"]);
  floats scales(known["m"]);
  ternary::quantise_activations(test_queue(), in_rows(known.reals("x"), known["m"]),
                                in_rows(quantised, known["m"]), scales);
  CHECK(quantised == known.integers("q"));
  CHECK(scales == known.reals("s"));
  // The linear layer has quantisers of its own. The identity shows their levels.
  levels identity(known["k"] * known["k"]);
  for (index_t i = 0; i < known["k"]; ++i) identity[i * known["k"] + i] = 1;
  floats restored = known.reals("q");
  for (index_t i = 0; i < std::ssize(restored); ++i) restored[i] /= scales[i / known["k"]];
  const ternary::weights w = weights_of(identity, known["k"], known["k"], 1);
  for (const ternary::path path : paths())
    CHECK(product_of(known.reals("x"), known["m"], w, path) == restored);
}

TEST_CASE("upstream: bitnet.cpp's I2_S") {
  using enum ternary::i2s_packing;
  const auto imported = [](const upstream& known, const char* field, ternary::i2s_packing packing) {
    const ternary::weights w = ternary::import_gguf(test_queue(), 36, raw(known.hex(field)),
                                                    known["n"], known["k"], packing);
    if (known.has("t")) CHECK(w.dequantised() == scaled(known.t(), known.real("scale")));
    return w;
  };
  imported(upstream("gguf_i2s_blocks_cross_rows"), "packed_hex", blocks_of_128);
  const upstream variants("gguf_i2s_variants"), layer("gguf_i2s_linear"),
      misread("gguf_i2s_misread_as_qk256");
  imported(variants, "packed_hex", blocks_of_128);
  imported(variants, "arm64_packed_hex", blocks_of_64);
  imported(variants, "row4_packed_hex", rows_of_4);

  floats exact = layer.reals("acc");
  for (index_t i = 0; i < std::ssize(exact); ++i)
    exact[i] = exact[i] / layer.reals("s")[i / layer["n"]] * layer.real("scale");
  for (const ternary::path path : paths()) {
    floats y = product_of(layer.reals("x"), layer["m"],
                          imported(layer, "packed_hex", blocks_of_128), path);
    CHECK(y == exact);
    CHECK(is_close(y, layer.reals("y")));
    y.resize(1);
    ternary::linear(test_queue(), misread.integers("x"), floats{1},
                    imported(misread, "packed_hex", blocks_of_128), y, path);
    CHECK(y == misread.reals("y_correct"));
  }
}

TEST_CASE("upstream: transformers") {
  using enum ternary::linear_class;
  const upstream known("hf_linear"), ragged("hf_ragged_rows");
  for (const auto meaning : {bitlinear, autobitlinear}) {
    const ternary::weights w =
        ternary::import_transformers(test_queue(), raw(known.hex()), known["n"], known["k"],
                                     known.real("weight_scale"), meaning);
    for (const ternary::path path : paths())
      CHECK(is_close(product_of(known.reals("x"), known["m"], w, path),
                     known.reals(meaning == bitlinear ? "y_bitlinear" : "y_autobitlinear")));
  }
  CHECK(ternary::import_transformers(test_queue(), raw(ragged.hex()), ragged["n"], ragged["k"], 4,
                                     bitlinear)
            .dequantised() == scaled(ragged.t(), 0.25F));
}

TEST_CASE("upstream: W2A8 and TQ2_0") {
  const upstream tiled("w2a8_pack"), single("tq2_0_quantize"), blocks("tq2_0_blocks");
  CHECK(ternary::import_w2a8(test_queue(), raw(tiled.hex()), tiled["n"], tiled["k"], 3)
            .dequantised() == scaled(tiled.t(), 3));

  floats wanted = single.reals("w");
  const float largest = reference::largest_magnitude(wanted);
  for (float& value : wanted) value = std::round(value * (1 / largest)) * largest;
  const ternary::weights uniform =
      ternary::import_gguf(test_queue(), 35, raw(single.hex()), 1, 256, {});
  CHECK(uniform.dequantised() == wanted);
  CHECK(!uniform.has_block_scales());

  wanted = scaled(blocks.t(), 1);
  const floats scales = blocks.reals("stored_scales");
  for (std::size_t i = 0; i < wanted.size(); ++i) wanted[i] *= scales[i / 256];
  const ternary::weights varied =
      ternary::import_gguf(test_queue(), 35, raw(blocks.hex()), blocks["n"], blocks["k"], {});
  CHECK(varied.dequantised() == wanted);
  CHECK(varied.has_block_scales());
}

}  // namespace
