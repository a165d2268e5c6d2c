// Where a collective puts a result of one value.
#pragma once

#include <spanwise/detail/memory/queue_call.hpp>

namespace spanwise::detail {

/// `result` is a variable on the host, or an array or part of one element.
template <class Result>
auto single_value(const char* function, Result&& result) {
  if constexpr (requires { result.flat(); } || requires { result.whole(); }) {
    const auto part = as_part(result);
    if (part.size() != 1)
      refuse(errc::invalid_argument, function, ": the result has ", part.size(),
             " elements; it must have 1");
    return internals::remap(part, 0, mapping<1, layout_right>{1, 1});
  } else {
    static_assert(std::is_lvalue_reference_v<Result>, "spanwise: a result cannot be a temporary");
    return as_part(view(&result, 1));
  }
}

template <class Result>
using single_value_type = typename decltype(single_value("", std::declval<Result>()))::element_type;

}  // namespace spanwise::detail
