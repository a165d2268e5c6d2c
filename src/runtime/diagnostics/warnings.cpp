#include <spanwise/warnings.hpp>

#include <cstdio>
#include <mutex>
#include <set>
#include <utility>

#include "src/runtime/diagnostics/environment.hpp"

namespace spanwise {
namespace {

struct warning_state {
  std::mutex mutex;
  warning_handler handler;
  std::set<std::string, std::less<>> heard;
};

warning_state& warnings() {
  static auto* const state = new warning_state;  // Outlives users' globals.
  return *state;
}

}  // namespace

warning_handler set_warning_handler(warning_handler handler) {
  const std::lock_guard lock(warnings().mutex);
  warnings().heard.clear();
  return std::exchange(warnings().handler, std::move(handler));
}

void detail::fall_back_to(std::string_view slower_way, std::initializer_list<message_piece> cause) {
  if (is_strict())
    refuse(errc::fallback_refused, join(cause), "; SPANWISE_STRICT=1 forbids falling back to ",
           slower_way);
  std::unique_lock lock(warnings().mutex);
  if (warnings().heard.contains(slower_way)) return;
  const std::string message = join({join(cause), "; falling back to ", slower_way});
  const warning_handler handler = warnings().handler;
  warnings().heard.emplace(slower_way);
  lock.unlock();  // The handler may call the library.
  if (handler) return handler(message);
  std::fprintf(stderr, "spanwise: warning: %s\n", message.c_str());
}

}  // namespace spanwise
