// RMSNorm, the quantisers and the kernels of BitNet-rs.
#include "tests/operations/ternary/support.hpp"

namespace {

index_t arbitrary_length() {
  return arbitrary(0, 1) == 0 ? 8 * arbitrary(0, 450) : arbitrary(0, 1100);
}

TEST_CASE("rms_norm: any sizes, types and placement, with the CPU's bits") {
  check_property([] {
    const index_t m = arbitrary(0, 3), d = arbitrary_length();
    const element_type x_type = arbitrary_real(), gamma_type = arbitrary_real(),
                       y_type = arbitrary_real();
    const floats x = random_reals(m * d, d, x_type), gamma = random_reals(d, d + 1, gamma_type);
    const auto normalised = [&](const sw::queue& q) {
      placed_rows from(q, x_type, m, d, arbitrary_placement(), x),
          to(q, y_type, m, d, arbitrary_placement());
      placed_rows factors(q, gamma_type, 1, d, arbitrary_placement(), gamma);
      ternary::rms_norm(q, from.in(), factors.only_row(), 1e-3F, to.out());
      return to.values();
    };
    const floats y = normalised(test_queue());
    for (index_t i = 0; i < m; ++i)
      if (!is_close(row_of(y, i, d), reference::rms_norm(row_of(x, i, d), gamma, 1e-3F),
                    rounding_of(y_type) + 5e-7))
        return false;
    return same_bits(y, normalised(cpu_queue()));
  });
}

TEST_CASE("quantising activations, alone or after the norm, has the reference's bits") {
  check_property([] {
    const sw::queue& q = test_queue();
    const index_t m = arbitrary(0, 3), d = arbitrary_length();
    const element_type type = arbitrary_real();
    floats x = random_reals(m * d, d, type), scales(m);
    const floats gamma = random_reals(d, d + 1);
    placed_rows from(q, type, m, d, arbitrary_placement(), x),
        to(q, element_type::i8, m, d, arbitrary_placement());
    if (arbitrary(0, 1) == 0) {
      ternary::quantise_activations(q, from.in(), to.out(), scales);
    } else {
      ternary::rms_norm_quantise(q, from.in(), gamma, 1e-5F, to.out(), scales);
      ternary::rms_norm(q, from.in(), gamma, 1e-5F, sw::view(x.data(), m, d));
    }
    const floats got = to.values();
    for (index_t i = 0; i < m; ++i) {
      const reference::quantised wanted = reference::quantise_activations(row_of(x, i, d));
      if (scales[i] != wanted.scale ||
          !std::ranges::equal(row_of(got, i, d), scaled(wanted.levels, 1)))
        return false;
    }
    return true;
  });
}

TEST_CASE("quantising weights has the reference's bits") {
  check_property([] {
    const index_t n = arbitrary(0, 9), k = arbitrary(0, 300);
    const element_type type = arbitrary_real();
    const floats master = random_reals(n * k, k, type);
    placed_rows from(test_queue(), type, n, k, arbitrary_placement(), master);
    placed_rows to(test_queue(), element_type::i8, n, k, arbitrary_placement());
    const reference::quantised wanted = reference::quantise_weights(master);
    return ternary::quantise_weights(test_queue(), from.in(), to.out()) == wanted.scale &&
           to.values() == scaled(wanted.levels, 1);
  });
}

TEST_CASE("rms_norm: a row's bits do not depend on its batch") {
  constexpr index_t d = 2048;
  const floats row = random_reals(d, 1), gamma = random_reals(d, 2);
  floats alone(d);
  ternary::rms_norm(test_queue(), row, gamma, 1e-5F, alone);
  for (const index_t m : {2, 17, 255, 256, 1024}) {
    floats x = random_reals(m * d, m), y(m * d);
    for (const index_t i : {index_t{0}, m / 2, m - 1}) std::ranges::copy(row, x.begin() + i * d);
    ternary::rms_norm(test_queue(), sw::view(x.data(), m, d), gamma, 1e-5F,
                      sw::view(y.data(), m, d));
    for (const index_t i : {index_t{0}, m / 2, m - 1}) CHECK(same_bits(row_of(y, i, d), alone));
  }
}

TEST_CASE("rms_norm: squares that overflow f16 or f32 do no harm") {
  constexpr index_t d = 4096;
  const auto normalised = [](element_type type, float value) {
    placed_rows x(test_queue(), type, 1, d, {}, floats(d, value)), y(test_queue(), type, 1, d);
    ternary::rms_norm(test_queue(), x.in(), floats(d, 1), 1e-5F, y.out());
    return y.values();
  };
  CHECK(normalised(element_type::f16, 300) == floats(d, 1));
  CHECK(normalised(element_type::f16, 0) == floats(d, 0));
  for (const float value : {1e18F, -1e25F, 3e38F})
    CHECK(is_close(normalised(element_type::f32, value), floats(d, value < 0 ? -1 : 1), 1e-6));
}

TEST_CASE("the row operations refuse bad arguments") {
  using enum sw::errc;
  const sw::queue& q = test_queue();
  floats x(4, 1), y(4, 9);
  levels t(4, 9);
  for (const float epsilon : {0.0F, -1.0F, infinity, not_a_number})
    check_error(invalid_argument, "epsilon is ", [&] { ternary::rms_norm(q, x, x, epsilon, y); });
  check_error(invalid_argument, "gamma is 3 but must be 4",
              [&] { ternary::rms_norm(q, x, floats(3), 1, y); });
  check_error(invalid_argument, "scales is 4 but must be 1",
              [&] { ternary::quantise_activations(q, x, t, y); });
  check_error(invalid_argument, "mean magnitude of master is inf",
              [&] { ternary::quantise_weights(q, floats{1, -infinity, 1, 1}, t); });
  CHECK(y == floats(4, 9));
  CHECK(t == levels(4, 9));
}

namespace rs = ternary::bitnet_rs;
namespace rs_reference = reference::bitnet_rs;

bytes random_bytes(index_t count, unsigned seed) {
  const levels values = random_levels(count, seed, -128, 127);
  return {values.begin(), values.end()};
}

TEST_CASE("BitNet-rs: quantising and dequantising any length") {
  check_property([] {
    const index_t length = arbitrary(0, 400), number = arbitrary(0, 2);
    const auto type = static_cast<rs::quantisation>(number);
    const auto format = std::array{rs_reference::i2s, rs_reference::tl1, rs_reference::tl2}[number];
    const floats x = random_reals(length, length);
    const rs_reference::packed_row wanted = rs_reference::quantise(format, x);
    bytes packed((length + 3) / 4, 0xff);
    floats scales((length + rs::block_size(type) - 1) / rs::block_size(type)), restored(length);
    rs::quantise(test_queue(), type, x, packed, scales);
    rs::dequantise(test_queue(), type, packed, scales, restored);
    // No value is further than half a scale from a level.
    for (index_t i = 0; i < length; ++i)
      if (std::abs(restored[i] - x[i]) > 0.5001F * scales[i / rs::block_size(type)]) return false;
    return packed == wanted.bytes && scales == wanted.scales &&
           restored == rs_reference::dequantise(format, packed.data(), scales.data(), length);
  });
}

TEST_CASE("BitNet-rs: products of any sizes") {
  check_property([] {
    const sw::queue& q = test_queue();
    const index_t m = arbitrary(0, 3), n = arbitrary(0, 5), k = arbitrary(0, 600);
    const bool is_qk256 = arbitrary(0, 1) == 0;
    const index_t block = is_qk256 || arbitrary(0, 1) == 0 ? 256 : 32;
    const rs_reference::format format{(is_qk256 ? rs_reference::qk256 : rs_reference::i2s).levels,
                                      static_cast<std::size_t>(block)};
    const index_t blocks = (k + block - 1) / block,
                  row_bytes = is_qk256 ? 64 * blocks : (k + 3) / 4;
    const bytes packed = random_bytes(n * row_bytes, k), b = random_bytes(k * n, k + 1);
    const levels a = random_levels(m * k, k + 2, -128, 127);
    const floats x = random_reals(m * k, k), scales = random_reals(n * blocks, k + 1);
    floats y(m * n, not_a_number), c = y, dense(n * k, not_a_number);
    const sw::view codes(packed.data(), n, row_bytes);
    const sw::view factors(scales.data(), n, blocks);
    if (is_qk256) {
      rs::qk256_gemv(q, sw::view(x.data(), m, k), codes, sw::view(y.data(), m, n), factors);
      rs::qk256_dequantise(q, codes, factors, sw::view(dense.data(), n, k));
    } else {
      rs::i2s_matmul_f32(q, sw::view(x.data(), m, k), codes, factors, block,
                         sw::view(y.data(), m, n));
    }
    rs::matmul_i2s(q, sw::view(a.data(), m, k), sw::view(b.data(), k, n), sw::view(c.data(), m, n));

    for (index_t j = 0; j < n; ++j) {
      const floats row = rs_reference::dequantise(format, packed.data() + j * row_bytes,
                                                  scales.data() + j * blocks, k);
      if (is_qk256 && !same_bits(row_of(dense, j, k), row)) return false;
      for (index_t i = 0; i < m; ++i)
        if (!(std::abs(y[i * n + j] - reference::dot(row_of(x, i, k), row)) < 1e-4) ||
            c[i * n + j] != rs_reference::matmul_i2s(row_of(a, i, k), b.data(), n, j))
          return false;
    }
    return true;
  });
}

TEST_CASE("BitNet-rs: a byte count is never taken for close enough") {
  using enum sw::errc;
  const sw::queue& q = test_queue();
  floats x(70), y(1), scales(3);
  bytes packed(17);
  check_error(invalid_argument, "packed is 17 but must be 18",
              [&] { rs::quantise(q, rs::quantisation::i2s, x, packed, scales); });
  check_error(invalid_argument, "packed is 96 but must be 1 x 64",
              [&] { rs::qk256_gemv(q, x, bytes(96), y); });
  check_error(invalid_argument, "scales is 3 but must be 2",
              [&] { rs::dequantise(q, rs::quantisation::tl1, bytes(18), scales, x); });
  check_error(invalid_argument, "the block is 64",
              [&] { rs::i2s_matmul_f32(q, x, bytes(18), scales, 64, y); });
  check_error(invalid_argument, "a has 2 columns but b has 1 rows",
              [&] { rs::matmul_i2s(q, levels(2), bytes(1), y); });
}

}  // namespace
