// The kernels of BitNet-rs: their checks.
#include <optional>

#include <spanwise/ternary/bitnet_rs.hpp>

#include "offload/ternary/kernels.hpp"
#include "src/operations/ternary/call.hpp"

namespace spanwise::ternary::bitnet_rs {
namespace {

using namespace detail;
using portable::code_book;

constexpr code_book qk256_book{{-2, -1, 1, 2}, 8};

code_book book_of(const call& check, quantisation type) {
  check.require(type >= quantisation::i2s && type <= quantisation::tl2, "the quantisation ",
                static_cast<int>(type), " is unknown");
  if (type == quantisation::i2s) return {{0, 1, 0, -1}, 5};
  if (type == quantisation::tl1) return {{-1, -0.33F, 0.33F, 1}, 6};
  return {{-1.2F, -0.4F, 0.4F, 1.2F}, 7};
}

index_t blocks_of(const code_book& book, index_t values) { return divide_up(values, book.block()); }

/// Both products. A row's bytes are a whole number of runs of `padding` values.
void multiply_packed(call& product, const queue& where, const code_book& book, index_t padding,
                     const input& x, const input& packed, const input* scales, const output& y) {
  const auto from = product.take<2>(x, "x", element_type::f32);
  const auto to = product.take<2>(y, "y", element_type::f32);
  const index_t k = from.extent(1), n = to.extent(1);
  product.require(to.extent(0) == from.extent(0), "x has ", from.extent(0), " rows but y has ",
                  to.extent(0), "; they must match");
  const auto codes =
      product.take<2>(packed, "packed", element_type::u8, {n, round_up(k, padding) / 4},
                      "in bytes, by the columns of y and of x");
  std::optional<argument<2>> factors;
  if (scales != nullptr)
    factors = product.take<2>(*scales, "scales", element_type::f32, {n, blocks_of(book, k)},
                              "one for each block");
  product.run(where, [&](queue_call&) {
    portable::multiply_codes(where, book, from.placed(), codes.placed(),
                             factors ? factors->placed() : operand<2>{}, to.placed());
  });
}

template <int Rank>
void expand_packed(call& expansion, const queue& where, const code_book& book, index_t padding,
                   const input& packed, const input& scales, const output& values) {
  const auto to = expansion.take<Rank>(values, "values", element_type::f32);
  point<Rank> bytes = to.extents(), blocks = to.extents();
  bytes[Rank - 1] = round_up(bytes[Rank - 1], padding) / 4;
  blocks[Rank - 1] = blocks_of(book, blocks[Rank - 1]);
  const auto codes =
      expansion.take<Rank>(packed, "packed", element_type::u8, bytes, "in bytes, for these values");
  const auto factors =
      expansion.take<Rank>(scales, "scales", element_type::f32, blocks, "one for each block");
  expansion.run(where, [&](queue_call&) {
    const auto matrix = [](const argument<Rank>& given, element_type type) {
      return argument<2>(given.memory(), type).placed();
    };
    portable::expand_codes(where, book, matrix(codes, element_type::u8),
                           matrix(factors, element_type::f32), matrix(to, element_type::f32));
  });
}

}  // namespace

void matmul_i2s(const queue& where, const input& a, const input& b, const output& c) {
  call product("matmul_i2s");
  const auto left = product.take<2>(a, "a", element_type::i8);
  const auto right = product.take<2>(b, "b", element_type::u8);
  product.require(left.extent(1) == right.extent(0), "a has ", left.extent(1),
                  " columns but b has ", right.extent(0), " rows; they must match");
  const auto to = product.take<2>(c, "c", element_type::f32, {left.extent(0), right.extent(1)},
                                  "by the rows of a and the columns of b");
  product.run(where, [&](queue_call&) {
    portable::multiply_bytes(where, left.placed(), right.placed(), to.placed());
  });
}

void quantise(const queue& where, quantisation type, const input& values, const output& packed,
              const output& scales) {
  call quantiser("quantise");
  const code_book book = book_of(quantiser, type);
  const auto from = quantiser.take<1>(values, "values", element_type::f32);
  const auto codes =
      quantiser.take<1>(packed, "packed", element_type::u8, {divide_up(from.extent(0), 4)},
                        "in bytes, for these values");
  const auto factors = quantiser.take<1>(scales, "scales", element_type::f32,
                                         {blocks_of(book, from.extent(0))}, "one for each block");
  quantiser.run(where, [&](queue_call&) {
    portable::choose_codes(where, book, from.placed(), codes.placed(), factors.placed());
  });
}

void dequantise(const queue& where, quantisation type, const input& packed, const input& scales,
                const output& values) {
  call expansion("dequantise");
  expand_packed<1>(expansion, where, book_of(expansion, type), 4, packed, scales, values);
}

void i2s_matmul_f32(const queue& where, const input& x, const input& packed, const input& scales,
                    index_t block, const output& y) {
  call product("i2s_matmul_f32");
  product.require(block == 32 || block == 256, "the block is ", block, "; it must be 32 or 256");
  code_book book = book_of(product, quantisation::i2s);
  book.block_log2 = block == 32 ? 5 : 8;
  multiply_packed(product, where, book, 4, x, packed, &scales, y);
}

void qk256_gemv(const queue& where, const input& x, const input& packed, const output& y,
                const input& scales) {
  call product("qk256_gemv");
  multiply_packed(product, where, qk256_book, 256, x, packed, is_given(scales) ? &scales : nullptr,
                  y);
}

void qk256_dequantise(const queue& where, const input& packed, const input& scales,
                      const output& values) {
  call expansion("qk256_dequantise");
  expand_packed<2>(expansion, where, qk256_book, 256, packed, scales, values);
}

}  // namespace spanwise::ternary::bitnet_rs
