#include <spanwise/sgemm_bi.h>

#include "tests/operations/blas/routes.hpp"
#include "tests/support/testing.hpp"

namespace {

using namespace spanwise;
using namespace spanwise::test;
using engine_handle = std::unique_ptr<SgbEngine, void (*)(SgbEngine*)>;
using sgb_call = int32_t (*)(const SgbEngine*, const SgbGemm*);

/// Null, with the reason printed, unless the tests are running on the engine's device.
engine_handle make_engine() {
  SgbEngine* engine = nullptr;
  if (SPANWISE_TARGET_CPU || test_queue().device().kind != backend::cpu) {
    CHECK(sgb_engine_create(0, &engine) == SGB_OK);
  } else {
    skip_because("this build's engines run on its accelerator");
  }
  return {engine, sgb_engine_destroy};
}

uint64_t address_of(const device_copy& copy) { return reinterpret_cast<uint64_t>(copy.first()); }

/// The same values, stored as the dense rows of their transpose.
void store_transposed(stored_matrix& matrix) {
  stored_matrix by_columns(matrix.type, 1, matrix.rows, matrix.columns, {1, matrix.rows}, 0);
  by_columns.copy_values(matrix);
  matrix = by_columns;
}

/// `gemm` has its sizes and type. With `swaps`, its `a` is the product's right factor.
void check_call(const SgbEngine* engine, sgb_call exact, sgb_call tensor, SgbGemm gemm,
                const gemm_case& product, bool swaps) {
  INFO(describe(product));
  const queue& where = test_queue();
  const c_queue q = make_c_queue();
  const auto result_of = [&](sgb_call call) {
    const device_copy left(q, product.a), right(q, product.b), out(q, product.c),
        bias(q, product.bias);
    gemm.a = address_of(swaps ? right : left);
    gemm.b = address_of(swaps ? left : right);
    gemm.out = address_of(out);
    if (bias.first() != nullptr) gemm.bias = address_of(bias);
    CHECK(call(engine, &gemm) == SGB_OK);
    CHECK(sgb_engine_synchronize(engine) == SGB_OK);
    stored_matrix result = product.c;
    out.copy_back(result);
    return result;
  };
  CHECK(first_difference(result_of(exact), expected_result(product)) == "");
  if (gemm.dtype == SGB_F32) return;
  const route direct{where, q, has_native_gemm(where), false, true};
  CHECK(first_difference(result_of(tensor), direct.multiply(product, gemm_tier::tensor)) == "");
}

}  // namespace

TEST_CASE("the sgemm-bi triad gives the contract's bits") {
  const engine_handle engine = make_engine();
  if (!engine) return;
  std::mt19937_64 random(8);
  const index_t m = 37, k = 70, n = 19;
  for (const auto& [dtype, type] : {std::pair{SGB_F32, element_type::f32},
                                    {SGB_BF16, element_type::bf16},
                                    {SGB_F16, element_type::f16}}) {
    // The backward calls must ignore the bias, and all of them the reserved field.
    const SgbGemm sizes{0, 0, 0, 1, m, k, n, dtype, -1};
    gemm_case forward = dense_case({m, k, n}, {type, type}, random);
    forward.bias = {element_type::f32, 1, 1, n, {n, 1}, 0};
    forward.bias.fill_randomly(random);
    check_call(engine.get(), sgb_forward, sgb_forward_tc, sizes, forward, false);

    gemm_case dw = dense_case({k, m, n}, {type, element_type::f32}, random);
    store_transposed(dw.a);
    dw.c.fill_randomly(random);
    dw.beta = 1;
    check_call(engine.get(), sgb_backward_dw, sgb_backward_dw_tc, sizes, dw, true);

    gemm_case dx = dense_case({m, n, k}, {type, type}, random);
    store_transposed(dx.b);
    check_call(engine.get(), sgb_backward_dx, sgb_backward_dx_tc, sizes, dx, false);
  }
}

TEST_CASE("sgemm-bi calls give each bad argument its status") {
  const auto check_refusal = [](int32_t status, const char* message_part,
                                int32_t expected = SGB_ERR_INVALID_ARG) {
    CHECK(status == expected);
    CHECK(sgb_last_error() == doctest::Contains(message_part));
  };
  SgbEngine* none = nullptr;
  check_refusal(sgb_engine_create(-1, &none), "ordinal is -1");
  check_refusal(sgb_engine_create(0, nullptr), "out is null");
  check_refusal(sgb_engine_create(99, &none), "device 99", SGB_ERR_CUDA);
  check_refusal(sgb_engine_synchronize(none), "engine is null");
  check_refusal(sgb_presize_upcast_scratch(none, 1, 1, 1), "engine is null");
  check_refusal(sgb_forward(none, nullptr), "engine is null");
  CHECK(sgb_engine_stream(none) == 0);
  sgb_engine_destroy(none);

  const engine_handle engine = make_engine();
  if (!engine) return;
  CHECK((sgb_engine_stream(engine.get()) != 0) == (SPANWISE_TARGET_NVIDIA || SPANWISE_TARGET_AMD));
  CHECK(sgb_presize_upcast_scratch(engine.get(), 0, 1, 1 << 30) == SGB_OK);
  check_refusal(sgb_presize_upcast_scratch(engine.get(), 1, -5, 1), "-5");
  check_refusal(sgb_forward(engine.get(), nullptr), "gemm is null");
  const device_copy memory(make_c_queue(), {element_type::f32, 1, 1, 2, {2, 1}, 0});
  const uint64_t in = address_of(memory), out = in + sizeof(float);
  const auto forward = [&](SgbGemm gemm, sgb_call call = sgb_forward) {
    return call(engine.get(), &gemm);
  };
  check_refusal(forward({0, in, in, 0, 1, 1, 1, SGB_F32, 0}), "out is null");
  check_refusal(forward({out, in, 0, 0, 1, 1, 1, SGB_F32, 0}), "b is null");
  check_refusal(forward({out, in, in, 0, 1, 0, 1, SGB_F32, 0}), "k is 0");
  check_refusal(forward({out, in, in, 0, 1, 1, 1, 3, 0}), "dtype is 3");
  check_refusal(forward({out, in, in, 0, INT64_MAX, 4, 1, SGB_F32, 0}), "overflows");
  check_refusal(forward({in, in, in, 0, 1, 1, 1, SGB_F32, 0}), "overlaps");
  check_refusal(forward({out, in, in, 0, 1, 1, 1, SGB_F32, 0}, sgb_forward_tc), "SGB_F32",
                SGB_ERR_DTYPE);
}
