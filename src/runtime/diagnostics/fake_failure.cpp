#include "src/runtime/diagnostics/fake_failure.hpp"

#include <charconv>
#include <utility>

#include "src/runtime/diagnostics/environment.hpp"

namespace spanwise::detail {

fake_failure fake_failure::from_environment() {
  const bool strict = is_strict();
  const std::string_view text = setting("SPANWISE_FAKE_FAILURE");
  fake_failure result;
  if (text.empty()) return result;
  if (strict)
    refuse(errc::invalid_argument, "SPANWISE_FAKE_FAILURE is '", text,
           "', but SPANWISE_STRICT=1 forbids fakes");

  if (text == "no_gpu") result.kind_ = no_gpu;
  constexpr std::pair<std::string_view, kind> counted[] = {
      {"allocation:", allocation}, {"copy:", copy}, {"launch:", launch}, {"kernel:", kernel}};
  const char* const end = text.data() + text.size();
  for (const auto& [prefix, event] : counted)
    if (text.starts_with(prefix) &&
        std::from_chars(text.data() + prefix.size(), end, result.left_).ptr == end &&
        result.left_ > 0)
      result.kind_ = event;
  if (result.kind_ == none)
    refuse(errc::invalid_argument, "SPANWISE_FAKE_FAILURE is '", text,
           "'; it must be no_gpu, or allocation:N, copy:N, launch:N or kernel:N with N from 1");
  return result;
}

}  // namespace spanwise::detail
