// Warnings, strict mode and the fake GPU.
#include <spanwise/spanwise.h>

#include <spanwise/gemm.hpp>

#include "tests/support/environment.hpp"
#include "tests/support/testing.hpp"

namespace {

/// No portable kernel has the tensor tier.
float product_that_falls_back(float& result) {
  const sw::bf16 a(3), b(5);
  sw::gemm(test_queue(), sw::view(&a, 1, 1), sw::view(&b, 1, 1), sw::view(&result, 1, 1),
           {.tier = sw::gemm_tier::tensor}, sw::portable);
  return result;
}

}  // namespace

TEST_CASE("each kind of fallback warns once, and changes no result") {
  heard_warnings heard;
  float result = 0;
  CHECK(product_that_falls_back(result) == 15);
  CHECK(product_that_falls_back(result) == 15);
  CHECK(heard.are_only("gemm_portable uses no matrix units; falling back to GEMM's exact tier"));

  const sw::queue settled(sw::backend::automatic, 99);
  CHECK(heard.messages.size() == (SPANWISE_TARGET_CPU ? 1 : 2));  // A CPU build has nothing faster.
}

TEST_CASE("a handler can refuse a fallback, and C can set one") {
  const sw::warning_handler before = sw::set_warning_handler(
      [](const std::string&) { throw sw::error(sw::errc::internal, "not here"); });
  float result = -1;
  check_error(sw::errc::internal, "not here", [&] { product_that_falls_back(result); });
  CHECK(result == -1);

  std::string text;
  const auto keep = [](const char* message, void* to) { *static_cast<std::string*>(to) = message; };
  CHECK(spanwise_set_warning_handler(keep, &text) == SPANWISE_OK);
  product_that_falls_back(result);
  CHECK(text.ends_with("exact tier"));
  CHECK(spanwise_set_warning_handler(nullptr, nullptr) == SPANWISE_OK);
  CHECK(!sw::set_warning_handler(before));
}

TEST_CASE("strict mode makes a fallback an error, every time") {
  heard_warnings heard;
  const scoped_variable strict("SPANWISE_STRICT", "1");
  float result = -1;
  for (int round = 0; round < 2; ++round)
    check_error(sw::errc::fallback_refused, "SPANWISE_STRICT=1 forbids falling back to GEMM's",
                [&] { product_that_falls_back(result); });
  CHECK(result == -1);
  if (!SPANWISE_TARGET_CPU)
    check_error(sw::errc::fallback_refused, "device 99",
                [] { sw::queue(sw::backend::automatic, 99); });
  CHECK(sw::queue(sw::backend::cpu).fallback_reason().empty());
  CHECK(heard.messages.empty());
}

TEST_CASE("a test can hide the GPU") {
  heard_warnings heard;
  const scoped_variable fake("SPANWISE_FAKE_FAILURE", "no_gpu");
  CHECK(sw::devices().size() == 1);
  check_error(sw::errc::no_device, "SPANWISE_FAKE_FAILURE", [] { sw::queue{sw::backend::gpu}; });
  CHECK(sw::queue().device().kind == sw::backend::cpu);
  CHECK((SPANWISE_TARGET_CPU || heard.are_only("falling back to the CPU")));
}

TEST_CASE("strict mode refuses every fake") {
  const scoped_variable strict("SPANWISE_STRICT", "1");
  for (const char* how : {"no_gpu", "launch:7"}) {
    const scoped_variable fake("SPANWISE_FAKE_FAILURE", how);
    for (const sw::backend kind : {sw::backend::automatic, sw::backend::cpu, sw::backend::gpu})
      check_error(sw::errc::invalid_argument, "forbids fakes", [=] { sw::queue{kind}; });
    check_error(sw::errc::invalid_argument, how, [] { sw::devices(); });
  }
}

TEST_CASE("a malformed setting is an error, and never passes for off") {
  for (const std::string how : {"gpu", "copy", "copy:", "copy:0", "copy:-1", "copy:2x", "Copy:2",
                                "launch:99999999999999999999"}) {
    const scoped_variable fake("SPANWISE_FAKE_FAILURE", how);
    check_error(sw::errc::invalid_argument, "is '" + how + "'", [] { sw::queue{}; });
  }
  const scoped_variable strict("SPANWISE_STRICT", "true");
  check_error(sw::errc::invalid_argument, "SPANWISE_STRICT is 'true'", [] { sw::queue{}; });
}
