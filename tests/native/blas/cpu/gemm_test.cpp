// Runs each instruction set's kernels directly, so that it can also be built alone for AArch64.
#include "native/blas/cpu/gemm.hpp"

#include <doctest/doctest.h>

#include <cfenv>
#include <cstring>
#include <limits>
#include <memory>

#include "tests/operations/blas/gemm_case.hpp"

namespace {

using namespace spanwise::test;
namespace cpu = spanwise::detail::cpu;

template <class Data>
spanwise::detail::strided_matrix<Data> strided(stored_matrix& matrix) {
  return {matrix.first(), matrix.place.row_stride, matrix.place.column_stride,
          matrix.place.batch_stride};
}

/// Raises the floating-point flags that planning and computing do, and no others.
stored_matrix compute(gemm_case inputs, const cpu::cpu_traits& traits) {
  const auto [m, k, n, batches] = inputs.shape;
  const spanwise::detail::blas_product problem{
      {m, n, inputs.alpha == 0 ? 0 : k, batches, inputs.a.type, inputs.c.type, false, inputs.alpha,
       inputs.beta, strided<const void>(inputs.a), strided<const void>(inputs.b),
       strided<void>(inputs.c), inputs.bias.bytes.empty() ? nullptr : inputs.bias.first()}};
  const cpu::gemm_plan plan = cpu::plan_gemm(problem, traits);
  REQUIRE(plan.threads <= traits.threads);

  // Full of NaN, and followed by more that must stay so.
  constexpr std::byte nan_byte{0xff};
  const std::vector<std::byte> guard(256, nan_byte);
  std::size_t bytes = plan.workspace_bytes + guard.size();
  std::vector<std::byte> storage(bytes + cpu::workspace_alignment, nan_byte);
  void* workspace = storage.data();
  std::size_t room = storage.size();
  std::align(cpu::workspace_alignment, bytes, workspace, room);
  // In two runs and out of order, as threads might.
  cpu::compute_blocks(plan, problem, plan.blocks / 2, plan.blocks, workspace);
  cpu::compute_blocks(plan, problem, 0, plan.blocks / 2, workspace);
  REQUIRE(std::memcmp(static_cast<std::byte*>(workspace) + plan.workspace_bytes, guard.data(),
                      guard.size()) == 0);
  return inputs.c;
}

void check_every_instruction_set(const gemm_case& inputs, int threads, std::int64_t cache_bytes) {
  const stored_matrix expected = expected_result(inputs);
  for (const cpu::instruction_set set : cpu::instruction_sets) {
    if (!is_supported(set)) continue;
    INFO(std::string(name_of(set)), ", ", threads, " threads, ", describe(inputs));
    REQUIRE(first_difference(compute(inputs, {set, threads, cache_bytes}), expected) == "");
  }
}

void check_flags(const gemm_case& inputs, int due) {
  for (const cpu::instruction_set set : cpu::instruction_sets) {
    if (!is_supported(set)) continue;
    std::feclearexcept(FE_ALL_EXCEPT);
    compute(inputs, {set, 3, 1 << 20});
    const int raised = std::fetestexcept(FE_ALL_EXCEPT);
    INFO(std::string(name_of(set)), ", ", describe(inputs));
    REQUIRE(raised == due);
  }
}

/// Any layout, with ones wherever a value is read, so that every operation is exact.
gemm_case case_of_ones(gemm_shape shape, gemm_types types, std::mt19937_64& random) {
  gemm_case inputs = random_case(shape, types, random);
  for (stored_matrix* matrix : {&inputs.a, &inputs.b, &inputs.c, &inputs.bias}) matrix->fill(1);
  inputs.alpha = inputs.beta = 1;
  return inputs;
}

constexpr double infinity = std::numeric_limits<double>::infinity();

}  // namespace

TEST_CASE("the CPU kernels equal the plain loop on random cases") {
  for (const cpu::instruction_set set : cpu::instruction_sets) {
    if (!is_supported(set)) std::printf("skipped: this processor has no %s\n", name_of(set));
  }
  std::mt19937_64 random(1);
  for (int round = 0; round < case_count(40); ++round) {
    for (const gemm_types types : all_gemm_types) {
      // A small cache makes several blocks of small matrices.
      check_every_instruction_set(random_case(random_shape(random), types, random), 1 + round % 3,
                                  round % 2 == 0 ? 1 << 20 : 1 << 17);
    }
  }
}

TEST_CASE("the CPU kernels equal the plain loop across blocks, passes and segments") {
  std::mt19937_64 random(2);
  for (const gemm_shape shape :
       {gemm_shape{1100, 270, 19}, gemm_shape{20, 8200, 70}, gemm_shape{1, 4100, 300},
        gemm_shape{2, 20, 17000}, gemm_shape{70, 6200, 2}}) {
    for (const gemm_types types : {all_gemm_types[0], all_gemm_types[2]}) {
      check_every_instruction_set(dense_case(shape, types, random), 1, 1 << 17);
    }
  }
}

TEST_CASE("a sum of -0 becomes +0, and so does t without a product") {
  std::mt19937_64 random(3);
  for (const std::int64_t k : {0, 3, 4097}) {
    gemm_case inputs = dense_case({7, k, 5}, all_gemm_types[1], random);
    inputs.a.fill(0x1p-100);
    inputs.b.fill(-0x1p-100);
    inputs.alpha = -1;
    check_every_instruction_set(inputs, 1, 1 << 20);
  }
}

TEST_CASE("lanes beyond the edge of C raise no floating-point flag") {
  std::mt19937_64 random(5);
  for (const gemm_shape shape :
       {gemm_shape{1, 1, 1}, gemm_shape{3, 4, 5}, gemm_shape{17, 9, 13}, gemm_shape{2, 300, 71},
        gemm_shape{71, 300, 3}, gemm_shape{3, 4100, 3}}) {
    for (const gemm_types types : all_gemm_types) {
      if (shape.k > 100 && size_of(types.output) == 2) continue;  // The sums would be rounded.
      const gemm_case ones = case_of_ones(shape, types, random);
      check_flags(ones, 0);
      for (int place = 0; place < 4; ++place) {
        gemm_case inputs = ones;
        if (place == 0) inputs.a.set(0, shape.m - 1, 0, infinity);
        if (place == 1) inputs.b.set(0, 0, shape.n - 1, infinity);
        if (place == 2) inputs.alpha = infinity;
        if (place == 3) inputs.beta = infinity;
        check_flags(inputs, 0);
      }
    }
  }
}

TEST_CASE("the CPU kernels raise the flags of the contract's operations") {
  std::mt19937_64 random(6);
  const auto check_product_of = [&](double left, double right, int due) {
    gemm_case inputs = case_of_ones({5, 1, 7}, all_gemm_types[0], random);
    inputs.beta = 0;
    inputs.bias = {};
    inputs.a.set(0, 4, 0, left);
    inputs.b.set(0, 0, 6, right);
    check_flags(inputs, due);
  };
  check_product_of(infinity, 0, FE_INVALID);
  check_product_of(1e200, 1e200, FE_OVERFLOW | FE_INEXACT);
  check_product_of(1e-200, 1e-200, FE_UNDERFLOW | FE_INEXACT);
  check_product_of(0.1, 0.1, FE_INEXACT);
  check_product_of(std::numeric_limits<double>::quiet_NaN(), 0, 0);
}

TEST_CASE("the CPU kernels ignore the caller's rounding mode and restore it") {
  std::mt19937_64 random(4);
  const gemm_case inputs = dense_case({70, 90, 80}, all_gemm_types[1], random);
  std::fesetround(FE_UPWARD);
  const stored_matrix result = compute(inputs, {cpu::instruction_set::generic, 3, 1 << 20});
  const int mode_after = std::fegetround();
  std::fesetround(FE_TONEAREST);
  CHECK(mode_after == FE_UPWARD);
  CHECK(first_difference(result, expected_result(inputs)) == "");
}
