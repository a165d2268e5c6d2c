// The importers on valid, damaged and absurd tensors.
#include "tests/operations/ternary/checkpoints.hpp"
#include "tests/operations/ternary/support.hpp"

namespace {

using checkpoints::layout;

/// Writes levels in a layout, all with the scale 1.5.
checkpoints::tensor written(layout kind, index_t n, index_t k, const levels& t) {
  checkpoints::tensor result{kind, n, k, 1.5F, {}};
  std::vector<std::byte>& file = result.bytes;
  file.resize(result.size().value_or(0));
  for (index_t i = 0; i < 4 * std::ssize(file); ++i)
    if (const index_t weight = result.weight_at(i / 4, i % 4); weight >= 0)
      file[i / 4] |= static_cast<std::byte>((t[weight] + result.code_of_zero()) << i % 4 * 2);
  if (result.is_i2s()) std::memcpy(&file[n * k / 4], &result.scale, 4);
  for (std::size_t i = 65; kind == layout::tq2_0 && i < file.size(); i += 66)
    file[i] = std::byte{0x3e};
  return result;
}

checkpoints::tensor arbitrary_tensor(levels& t) {
  const index_t number = arbitrary(0, checkpoints::layouts - 1);
  constexpr index_t row_units[] = {4, 8, 4, 1, 1, 16}, column_units[] = {32, 8, 1, 256, 1, 32};
  const index_t n = row_units[number] * arbitrary(0, 20 / row_units[number] + 1);
  const index_t k = column_units[number] * arbitrary(0, 140 / column_units[number] + 2);
  t = random_levels(n * k, n + k);
  return written(static_cast<layout>(number), n, k, t);
}

TEST_CASE("importers: every layout round-trips") {
  check_property([] {
    levels t;
    const checkpoints::tensor tensor = arbitrary_tensor(t);
    const ternary::weights w = tensor.imported(test_queue());
    return w.rows() == tensor.n && w.columns() == tensor.k && !w.has_block_scales() &&
           w.dequantised() == scaled(t, 1.5F);
  });
}

TEST_CASE("importers: a damaged tensor is read as it stands, or refused") {
  int valid = 0, trials = 0;
  check_property(
      [&] {
        levels t;
        checkpoints::tensor tensor = arbitrary_tensor(t);
        constexpr index_t absurd[] = {-1,        1,        255, index_t{1} << 31, index_t{1} << 62,
                                      INT64_MAX, INT64_MIN};
        const index_t size = std::ssize(tensor.bytes), damage = arbitrary(0, 6);
        if (damage == 0) tensor.bytes.resize(std::max<index_t>(size + arbitrary(-33, 33), 0));
        if (damage == 1) (arbitrary(0, 1) == 0 ? tensor.n : tensor.k) = absurd[arbitrary(0, 6)];
        if (damage == 2) tensor.kind = static_cast<layout>(arbitrary(0, checkpoints::layouts - 1));
        // The scales are near the end.
        if (damage > 2 && size > 0)
          tensor.bytes[arbitrary(damage > 4 ? std::max<index_t>(size - 33, 0) : 0, size - 1)] =
              static_cast<std::byte>(arbitrary(0, 255));
        ++trials;
        valid += tensor.values().has_value() ? 1 : 0;
        return tensor.importer_agrees(test_queue());
      },
      500);
  CHECK(valid > trials / 5);
  CHECK(valid < trials * 4 / 5);
}

TEST_CASE("importers: TQ2_0's blocks of zeros do not make block scales") {
  levels t = random_levels(512, 1);
  std::fill_n(t.begin(), 256, 0);
  checkpoints::tensor tensor = written(layout::tq2_0, 1, 512, t);
  tensor.bytes[65] = std::byte{0};
  CHECK(!tensor.imported(test_queue()).has_block_scales());
  CHECK(tensor.importer_agrees(test_queue()));
}

TEST_CASE("importers: refusals name the cause") {
  using enum sw::errc;
  const sw::queue& q = test_queue();
  const auto refused = [&](sw::errc code, const char* cause, layout kind,
                           const std::function<void(checkpoints::tensor&)>& damage) {
    checkpoints::tensor tensor = written(kind, 16, 256, levels(4096));
    damage(tensor);
    check_error(code, cause, [&] { tensor.imported(q); });
  };
  using tensor = checkpoints::tensor;
  refused(invalid_argument, "there are 1024 bytes, but 16 x 256 weights take 1056", layout::i2s_128,
          [](tensor& it) { it.bytes.resize(1024); });
  refused(invalid_argument, "row 1, column 34 has the invalid code 3", layout::i2s_128,
          [](tensor& it) { it.bytes[66] = std::byte{0x75}; });
  refused(invalid_argument, "the scale is nan", layout::i2s_128,
          [](tensor& it) { it.bytes[1027] = std::byte{0x7f}; });
  refused(invalid_argument, "n k is 48; this layout needs a multiple of 128", layout::i2s_128,
          [](tensor& it) { it.k = 3; });
  refused(invalid_argument, "the scale of row 1, block 0 is inf", layout::tq2_0,
          [](tensor& it) { it.bytes[131] = std::byte{0x7c}; });
  refused(invalid_argument, "invalid code 0; it must be from 1 to 3", layout::w2a8,
          [](tensor& it) { it.bytes[9] = {}; });
  refused(invalid_argument, "weight_scale is inf", layout::transformers,
          [](tensor& it) { it.scale = infinity; });
  refused(overflow, "k is 16777216", layout::transformers, [](tensor& it) { it.k = 1 << 24; });
  refused(overflow, "n is 4611686018427387904", layout::tq2_0,
          [](tensor& it) { it.n = index_t{1} << 62; });

  check_error(invalid_argument, "1 / weight_scale is inf", [&] {
    ternary::import_transformers(q, {}, 0, 0, 0, ternary::linear_class::bitlinear);
  });
  for (const int type : {38, 39})
    check_error(invalid_argument, "convert the model to I2_S",
                [&] { ternary::import_gguf(q, type, {}, 32, 32, {}); });
  check_error(invalid_argument, "the type is 34",
              [&] { ternary::import_gguf(q, 34, {}, 32, 32, {}); });
  check_error(invalid_argument, "column 1 has the invalid level 2",
              [] { weights_of({1, 2}, 1, 2, 1); });
  check_error(invalid_argument, "part 1 has 1 columns but part 0 has 2",
              [&] { ternary::stack(q, {weights_of({1, 1}, 1, 2, 1), weights_of({1}, 1, 1, 1)}); });
}

}  // namespace
