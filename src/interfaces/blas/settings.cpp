#include "src/interfaces/blas/settings.hpp"

#include <cstdlib>
#include <cstring>

#include <spanwise/config.hpp>

#include "native/blas/cpu/gemm.hpp"
#include "src/interfaces/blas/lazy.hpp"

namespace spanwise::detail::blas {
namespace {

constexpr long max_threads = 4096;

constinit lazy<settings> known_settings;

[[noreturn]] void refuse_variable(const char* name, const char* choices) {
  stop("BLAS", std::string(name) + " is '" + variable(name) + "'; it must be " + choices);
}

cpu::instruction_set read_instruction_set() {
  const std::string wanted = variable("SPANWISE_CPU_ISA");
  if (const auto set = cpu::supported_instruction_set(wanted)) return *set;
  stop("BLAS", cpu::objection_to_instruction_set(wanted));
}

placement read_placement() {
  const std::string wanted = variable("SPANWISE_BLAS_DEVICE");
  if (wanted == "cpu") return placement::cpu;
  if (wanted == "gpu") return placement::gpu;
  if (wanted.empty() || wanted == "automatic")
    return SPANWISE_TARGET_NVIDIA || SPANWISE_TARGET_AMD ? placement::by_size : placement::cpu;
  refuse_variable("SPANWISE_BLAS_DEVICE", "automatic, cpu or gpu");
}

bool read_strictness() {
  const std::string wanted = variable("SPANWISE_STRICT");
  if (wanted.empty() || wanted == "0" || wanted == "1") return wanted == "1";
  refuse_variable("SPANWISE_STRICT", "0 or 1");
}

}  // namespace

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::optional<int> thread_count_in(const char* name) {
  const std::string text = variable(name);
  char* rest = nullptr;
  const long count = std::strtol(text.c_str(), &rest, 10);
  rest += std::strspn(rest, " \t\r\n");
  if (count < 1 || count > max_threads || (*rest != '\0' && *rest != ',')) return std::nullopt;
  return static_cast<int>(count);
}

settings::settings()
    : processor{read_instruction_set(), cpu::l2_cache_bytes()},
      device(read_placement()),
      is_strict(read_strictness()) {}

const settings& the_settings() { return known_settings.get(); }
const processor& this_cpu() { return known_settings.get(); }

}  // namespace spanwise::detail::blas
