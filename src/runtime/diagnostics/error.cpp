#include <spanwise/detail/memory/queue_call.hpp>
#include <spanwise/error.hpp>

namespace spanwise {

error::error(errc code, const std::string& message) : std::runtime_error(message), code_(code) {}
error::~error() = default;

namespace detail {

std::string join(std::initializer_list<message_piece> pieces) {
  std::string message;
  for (const message_piece& piece : pieces) {
    if (piece.kind == message_piece::words) {
      message += piece.text;
    } else if (piece.kind == message_piece::signed_number) {
      message += std::to_string(static_cast<std::int64_t>(piece.number));
    } else {
      message += std::to_string(piece.number);
    }
  }
  return message;
}

void throw_error(errc code, std::initializer_list<message_piece> pieces) {
  throw error(code, join(pieces));
}

std::string label::text() const {
  if (!name.empty()) return std::string(name);
  const std::string_view path = place.file_name();
  return join({"kernel at ", path.substr(path.rfind('/') + 1), ":", place.line()});
}

}  // namespace detail
}  // namespace spanwise
