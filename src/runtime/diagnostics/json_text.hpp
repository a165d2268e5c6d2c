// Any bytes as a JSON string.
#pragma once

#include <string>
#include <string_view>

namespace spanwise::detail {

/// The length of the well-formed UTF-8 sequence that starts `text` above ASCII, or 0.
inline std::size_t utf8_sequence_length(std::string_view text) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
  const std::size_t length = byte(0) >= 0xf0 ? 4 : byte(0) >= 0xe0 ? 3 : 2;
  if (byte(0) < 0xc2 || byte(0) > 0xf4 || text.size() < length) return 0;
  char32_t code = byte(0) & 0x7fU >> length;
  for (std::size_t at = 1; at < length; ++at) {
    if (byte(at) >> 6 != 2) return 0;
    code = code << 6 | (byte(at) & 0x3fU);
  }
  const char32_t least = length == 4 ? 0x10000 : length == 3 ? 0x800 : 0x80;
  return code >= least && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length : 0;
}

/// With its quotes. A byte that is not UTF-8 is taken as Latin-1.
inline std::string json_text(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string quoted = "\"";
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text[0]);
    const bool is_plain = byte >= ' ' && byte < 0x7f && byte != '"' && byte != '\\';
    const std::size_t length = is_plain ? 1 : utf8_sequence_length(text);
    if (length != 0) {
      quoted += text.substr(0, length);
    } else {
      quoted += {'\\', 'u', '0', '0', digits[byte >> 4], digits[byte & 15]};
    }
    text.remove_prefix(length != 0 ? length : 1);
  }
  return quoted + '"';
}

}  // namespace spanwise::detail
