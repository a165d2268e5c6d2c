#define DOCTEST_CONFIG_IMPLEMENT
// doctest would put its own handler in place of the one for arrays' guarded pages, in every case.
#define DOCTEST_CONFIG_NO_POSIX_SIGNALS
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <random>
#include <string_view>

#include "tests/support/testing.hpp"

namespace {

constexpr int skipped_status = 77;

std::optional<sw::queue> chosen_queue;

bool is_set(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr && std::string_view(value) == "1";
}

}  // namespace

const sw::queue& test_queue() {
  if (!chosen_queue) return chosen_queue.emplace(sw::backend::cpu);
  return *chosen_queue;
}

bool full_tests() { return is_set("SPANWISE_FULL_TESTS"); }

bool large_tests() { return SPANWISE_TARGET_CPU || full_tests(); }

void skip_because(const std::string& reason) {
  std::printf("skipped \"%s\": %s\n", doctest::getContextOptions()->currentTest->m_name,
              reason.c_str());
}

void check_error(sw::errc code, const std::string& fragment, const std::function<void()>& action) {
  INFO("expected an error with: ", fragment);
  try {
    action();
    FAIL_CHECK("nothing was thrown");
  } catch (const sw::error& thrown) {
    const std::string message = thrown.what();
    INFO("the message is: ", message);
    CHECK(thrown.code() == code);
    CHECK(message.find(fragment) != std::string::npos);
  }
}

std::vector<double> varied_values(sw::index_t count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<double> values(static_cast<std::size_t>(count));
  for (double& value : values) {
    const std::uint64_t bits = random();
    value = std::ldexp(static_cast<double>(bits >> 11) - 0x1p52, static_cast<int>(bits % 16) - 60);
  }
  return values;
}

int main(int count, char** words) {
  for (int i = 1; i < count; ++i) {
    if (std::string_view(words[i]) != "--accelerator") continue;
    try {
      std::printf("on %s\n", chosen_queue.emplace(sw::backend::gpu).device().name.c_str());
    } catch (const sw::error& cause) {
      const bool required = is_set("SPANWISE_REQUIRE_GPU") || SPANWISE_TARGET_EMULATED;
      std::printf("%s: %s\n", required ? "failed" : "skipped", cause.what());
      return required ? EXIT_FAILURE : skipped_status;
    }
  }
  return doctest::Context(count, words).run();
}
