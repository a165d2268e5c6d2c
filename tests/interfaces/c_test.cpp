// The C interface's own rules. Its products are checked with the C++ ones, in
// tests/operations/blas.
#include <algorithm>
#include <cmath>
#include <thread>

#include "tests/operations/blas/routes.hpp"
#include "tests/support/testing.hpp"

namespace {

using namespace spanwise;
using namespace spanwise::test;

void check_refusal(spanwise_status status, spanwise_status expected, const char* message_part) {
  CHECK(status == expected);
  CHECK(spanwise_last_error() == doctest::Contains(message_part));
}

/// A valid product, for a test to spoil.
struct c_call {
  float in[6] = {1, 2, 3, 4, 5, 6}, out[4] = {-1, -1, -1, -1};
  spanwise_matrix a = spanwise_row_major(in, SPANWISE_F32, SPANWISE_HOST, 2, 3, 3);
  spanwise_matrix b = spanwise_transposed(a);
  spanwise_matrix c = spanwise_column_major(out, SPANWISE_F32, SPANWISE_HOST, 2, 2, 2);
  spanwise_vector bias{in, SPANWISE_F32, SPANWISE_HOST, 2, 1};
  spanwise_gemm_options options{&bias, SPANWISE_TIER_EXACT, SPANWISE_PATH_DEFAULT};

  spanwise_status run(const c_queue& q) const {
    return spanwise_gemm(q.get(), 1, &a, &b, 0, &c, &options);
  }
  std::vector<float> result() const { return {out, out + 4}; }
};

struct bad_call {
  void (*spoil)(c_call&);
  const char* message_part;
  spanwise_status status = SPANWISE_INVALID_ARGUMENT;
};

constexpr bad_call bad_calls[] = {
    {[](c_call& x) { x.a.data = nullptr; }, "null pointer"},
    {[](c_call& x) { x.c.data = nullptr; }, "null pointer"},
    {[](c_call& x) { x.bias.data = nullptr; }, "null pointer"},
    {[](c_call& x) { x.b.data = static_cast<const char*>(x.b.data) + 2; },
     "b->data is 2 bytes past"},
    {[](c_call& x) { x.a.type = 6; }, "a->type is 6"},
    {[](c_call& x) { x.a.type = x.b.type = x.c.type = SPANWISE_C32; },
     "complex product has no bias"},
    {[](c_call& x) { x.b.type = SPANWISE_F16; }, "b is f16"},
    {[](c_call& x) { x.c.type = SPANWISE_BF16; }, "c is bf16"},
    {[](c_call& x) { x.bias.type = SPANWISE_BF16; }, "bias is bf16"},
    {[](c_call& x) { x.c.memory = -1; }, "c->memory is -1"},
    {[](c_call& x) { x.options.tier = 2; }, "options->tier is 2"},
    {[](c_call& x) { x.options.tier = SPANWISE_TIER_TENSOR; }, "inputs are f32"},
    {[](c_call& x) { x.options.path = 3; }, "options->path is 3"},
    {[](c_call& x) { x.a.rows = x.c.rows = -2; }, "-2 x 3"},
    {[](c_call& x) { x.c.batches = -1; }, "-1 of 2 x 2"},
    {[](c_call& x) { x.a.columns = 2; }, "a has 2 columns but b has 3 rows"},
    {[](c_call& x) { x.a.batches = 2; }, "a is a batch of 2"},
    {[](c_call& x) { x.a.row_stride = 0; }, "row stride 0"},
    {[](c_call& x) { x.b.column_stride = -3; }, "column stride -3"},
    {[](c_call& x) { x.c.column_stride = 1; }, "column stride 1"},
    {[](c_call& x) { x.bias.size = 3; }, "bias has 3 values"},
    {[](c_call& x) { x.bias.stride = 2; }, "bias has stride 2"},
    {[](c_call& x) { x.c.batches = 2; }, "overlaps itself", SPANWISE_OVERLAP},
    {[](c_call& x) { x.bias.data = x.out + 2; }, "overlaps bias", SPANWISE_OVERLAP},
    {[](c_call& x) { x.a.row_stride = INT64_MAX; }, "9223372036854775807", SPANWISE_OVERFLOW},
};

}  // namespace

TEST_CASE("spanwise_complex_gemm conjugates each input, and needs only its parts' alignment") {
  const c_queue q = make_c_queue();
  alignas(16) double parts[] = {0, 1, 2, 3, 5, 7, 11};
  const auto at = [&](int first, spanwise_type type = SPANWISE_C64) {
    return spanwise_row_major(parts + first, type, SPANWISE_HOST, 1, 1, 1);
  };
  const spanwise_matrix a = at(1), b = at(3), c = at(5);
  const auto product = [&](int conjugate_a, int conjugate_b) {
    parts[5] = 7, parts[6] = 11;
    REQUIRE(spanwise_complex_gemm(q.get(), {0, 1}, &a, conjugate_a, &b, conjugate_b, {2, 1}, &c,
                                  nullptr) == SPANWISE_OK);
    return std::vector{parts[5] - 3, parts[6] - 29};
  };
  CHECK(product(0, 0) == std::vector<double>{-11, -7});
  CHECK(product(1, 0) == std::vector<double>{1, 13});
  CHECK(product(0, 1) == std::vector<double>{-1, 13});
  CHECK(product(1, 1) == std::vector<double>{11, -7});

  const spanwise_matrix real = at(1, SPANWISE_F64), out = at(5, SPANWISE_F64);
  CHECK(spanwise_complex_gemm(q.get(), {1, 0.5}, &real, 0, &real, 0, {0, 0}, &out, nullptr) ==
        SPANWISE_INVALID_ARGUMENT);
  CHECK(std::string(spanwise_last_error()).find("alpha has the imaginary part 0.5") !=
        std::string::npos);
}

TEST_CASE("spanwise_gemm gives each bad argument its status and value, and writes nothing") {
  const c_queue q = make_c_queue();
  for (const bad_call& bad : bad_calls) {
    c_call call;
    bad.spoil(call);
    check_refusal(call.run(q), bad.status, bad.message_part);
    CHECK(call.result() == std::vector<float>(4, -1));
  }
  c_call call;
  check_refusal(call.run(nullptr), SPANWISE_INVALID_ARGUMENT, "queue is null");
  check_refusal(spanwise_gemm(q.get(), 1, &call.a, nullptr, 0, &call.c, nullptr),
                SPANWISE_INVALID_ARGUMENT, "b is null");
  CHECK(call.run(q) == SPANWISE_OK);
  CHECK(call.result() == std::vector<float>{15, 33, 34, 79});

  spanwise_gemm_choice choice{};
  CHECK(spanwise_query_gemm(q.get(), 1, &call.a, &call.b, 0, &call.c, nullptr, &choice) ==
        SPANWISE_OK);
  CHECK(choice.path ==
        (has_native_gemm(test_queue()) ? SPANWISE_PATH_NATIVE : SPANWISE_PATH_PORTABLE));

  // Of two faults, a query reports the one that the call does.
  call.b.data = nullptr;
  call.c.row_stride = INT64_MAX;
  CHECK(call.run(q) == SPANWISE_OVERFLOW);
  CHECK(spanwise_query_gemm(q.get(), 1, &call.a, &call.b, 0, &call.c, nullptr, &choice) ==
        SPANWISE_OVERFLOW);
}

TEST_CASE("the C interface's queues and memory refuse bad arguments") {
  spanwise_queue* none = nullptr;
  check_refusal(spanwise_queue_create(9, 0, &none), SPANWISE_INVALID_ARGUMENT, "backend is 9");
  check_refusal(spanwise_queue_create(SPANWISE_CPU, 5, &none), SPANWISE_NO_DEVICE, "device 5");
  check_refusal(spanwise_queue_create(SPANWISE_CPU, 0, nullptr), SPANWISE_INVALID_ARGUMENT, "null");
  check_refusal(spanwise_queue_wait(nullptr), SPANWISE_INVALID_ARGUMENT, "queue is null");
  CHECK(none == nullptr);
  spanwise_queue_destroy(none);

  const c_queue q = make_c_queue();
  spanwise_queue_info info{};
  CHECK(spanwise_queue_describe(q.get(), &info) == SPANWISE_OK);
  CHECK(info.device_name == test_queue().device().name);
  void* memory = &info;
  check_refusal(spanwise_allocate(q.get(), SIZE_MAX, &memory), SPANWISE_OVERFLOW,
                "18446744073709551615");
  check_refusal(spanwise_allocate(q.get(), std::size_t{1} << 58, &memory), SPANWISE_OUT_OF_MEMORY,
                "288230376151711744");
  check_refusal(spanwise_copy_to_host(q.get(), &info, nullptr, 1), SPANWISE_INVALID_ARGUMENT,
                "device is null");
  CHECK(memory == &info);
  CHECK(spanwise_allocate(q.get(), 0, &memory) == SPANWISE_OK);
  CHECK(memory == nullptr);
  CHECK(spanwise_free(q.get(), memory) == SPANWISE_OK);
}

TEST_CASE("the C reductions follow strides, and give the CPU's bits on every queue") {
  const c_queue q = make_c_queue(), cpu = make_c_queue(backend::cpu);
  const index_t size = 10'007;
  const std::vector<double> values = varied_values(2 * size);
  const spanwise_vector even{values.data(), SPANWISE_F64, SPANWISE_HOST, size, 2};
  const spanwise_vector odd{values.data() + 1, SPANWISE_F64, SPANWISE_HOST, size, 2};
  double sum = 0, dot = 0, lowest = HUGE_VAL, highest = -HUGE_VAL;
  for (std::size_t i = 0; i < values.size(); i += 2) {
    sum += values[i];
    dot += values[i] * values[i + 1];
    lowest = std::min(lowest, values[i]);
    highest = std::max(highest, values[i]);
  }
  const auto result_of = [&](auto* reduction, const auto*... vectors) {
    double here = 0, on_cpu = 1;
    CHECK(reduction(q.get(), vectors..., &here) == SPANWISE_OK);
    CHECK(reduction(cpu.get(), vectors..., &on_cpu) == SPANWISE_OK);
    CHECK(here == on_cpu);
    return here;
  };
  CHECK(result_of(spanwise_sum, &even) == doctest::Approx(sum).epsilon(1e-10));
  CHECK(result_of(spanwise_reproducible_sum, &even) == doctest::Approx(sum).epsilon(1e-10));
  CHECK(result_of(spanwise_dot, &even, &odd) == doctest::Approx(dot).epsilon(1e-10));
  CHECK(result_of(spanwise_min, &even) == lowest);
  CHECK(result_of(spanwise_max, &even) == highest);
  const spanwise_vector empty{nullptr, SPANWISE_F32, SPANWISE_DEVICE, 0, 1};
  CHECK(result_of(spanwise_sum, &empty) == 0);
  CHECK(result_of(spanwise_min, &empty) == HUGE_VAL);
}

TEST_CASE("the C reductions and conversions refuse bad arguments, and write nothing") {
  const c_queue q = make_c_queue();
  const float values[4] = {1, 2, 3, 4};
  double result = -1;
  const spanwise_vector x{values, SPANWISE_F32, SPANWISE_HOST, 4, 1};
  const spanwise_vector shorter{values, SPANWISE_F32, SPANWISE_HOST, 3, 1};
  const spanwise_vector negative{values, SPANWISE_F32, SPANWISE_HOST, -4, 1};
  const spanwise_vector backwards{values + 3, SPANWISE_F32, SPANWISE_HOST, 4, -1};
  const spanwise_vector halves{&result, SPANWISE_F16, SPANWISE_HOST, 4, 1};
  constexpr spanwise_status invalid = SPANWISE_INVALID_ARGUMENT;
  check_refusal(spanwise_sum(q.get(), &x, nullptr), invalid, "result is null");
  check_refusal(spanwise_sum(q.get(), &halves, &result), invalid, "x is f16");
  check_refusal(spanwise_min(q.get(), &negative, &result), invalid, "-4");
  check_refusal(spanwise_max(q.get(), &backwards, &result), invalid, "-1");
  check_refusal(spanwise_dot(q.get(), &x, nullptr, &result), invalid, "y is null");
  check_refusal(spanwise_dot(q.get(), &x, &halves, &result), invalid, "y is f16");
  check_refusal(spanwise_dot(q.get(), &x, &shorter, &result), invalid, "3");
  check_refusal(spanwise_convert(q.get(), &shorter, &halves), invalid, "3");
  check_refusal(spanwise_convert(q.get(), &halves, &halves), invalid, "from is f16 and to is f16");
  CHECK(result == -1);
}

TEST_CASE("each thread has its own last error") {
  spanwise_queue_wait(nullptr);
  std::string elsewhere = "unset";
  std::thread([&] {
    elsewhere = spanwise_last_error();
    spanwise_queue_describe(nullptr, nullptr);
  }).join();
  CHECK(elsewhere.empty());
  CHECK(spanwise_last_error() == doctest::Contains("spanwise_queue_wait"));
}
