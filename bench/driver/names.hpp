#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bench {

/// The names that `word` stands for: itself if it is one, or else all that differ from it only in
/// letter case. Throws `std::invalid_argument` with the nearest names if there are none.
std::vector<std::string> look_up(std::string_view what, const std::string& word,
                                 const std::vector<std::string>& names);

bool contains(const std::vector<std::string>& names, std::string_view name);

void add_once(std::vector<std::string>& names, std::string_view name);

std::string join(const std::vector<std::string>& names, std::string_view separator = ", ");

}  // namespace bench
