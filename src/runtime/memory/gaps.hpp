// The bytes of an array that lie outside one of its parts.
#pragma once

#include <optional>
#include <vector>

#include <spanwise/detail/memory/queue_call.hpp>

#include "src/runtime/queue/executor.hpp"

namespace spanwise::detail {

/// `part` does not overlap itself. Gives nothing if the gaps are so many, and so close together,
/// that copying the whole array would be quicker.
std::optional<std::vector<byte_rows>> gaps_around(const footprint& part, std::size_t array_bytes);

}  // namespace spanwise::detail
