// spanwise warns when it has to fall back to a slower way. This header needs only `spanwise::core`.
#pragma once

#include <functional>

#include <spanwise/error.hpp>

namespace spanwise {

/// A handler gets one line of text, on the thread whose call fell back. If it throws, that call is
/// refused.
using warning_handler = std::function<void(const std::string& message)>;

/// Replaces the process's handler, and returns the one before. A handler hears of each kind of
/// fallback once. An empty one stands for the default, which writes to standard error.
///
/// Under `SPANWISE_STRICT=1` no handler is called: the fallback throws `errc::fallback_refused`.
SPANWISE_API warning_handler set_warning_handler(warning_handler handler);

namespace detail {

/// Call this before using the slower way, whose name also tells the kinds of fallback apart.
SPANWISE_API void fall_back_to(std::string_view slower_way,
                               std::initializer_list<message_piece> cause);

}  // namespace detail
}  // namespace spanwise
