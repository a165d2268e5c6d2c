#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

using row = std::vector<std::string>;
using table = std::vector<row>;

/// Pads every column to one width: the first `text_columns` to the left, the rest to the right.
std::string aligned(const table& rows, std::size_t text_columns, std::string_view separator = "  ");

}  // namespace bench
