#include "src/runtime/memory/lent_memory.hpp"

#include <cstring>

#include "src/runtime/memory/packing.hpp"

namespace spanwise::detail {

namespace {

constexpr std::size_t most_watched_bytes = 4096;

}  // namespace

lent_memory::lent_memory(const footprint& memory, lender from, bool is_copied)
    : on_host_(memory), packed_(memory), bytes_(pack_strides(packed_)), lender_(from) {
  if (is_copied && is_dense() && bytes_ <= most_watched_bytes)
    last_seen_.assign(data(), data() + bytes_);
}

std::byte* lent_memory::data() const { return first_foreign_byte(on_host_); }

bool lent_memory::is_dense() const { return same_strides(on_host_, packed_); }

variable_id lent_memory::holder() const {
  if (lender_.locate == nullptr) return 1;
  return last_holder_ =
             lender_.locate(lender_.container, data(), element_count(on_host_), last_holder_);
}

void lent_memory::require_holder(const label& cause) const {
  if (holder() == 0)
    refuse(errc::invalid_argument, cause.text(), ": a mirrored container of ",
           element_count(on_host_),
           " elements has moved or changed its size; end the mirror before you resize, move or "
           "swap it");
}

bool lent_memory::was_written_unannounced() const {
  return !last_seen_.empty() && std::memcmp(last_seen_.data(), data(), bytes_) != 0;
}

void lent_memory::accept_writes() {
  if (!last_seen_.empty()) std::memcpy(last_seen_.data(), data(), bytes_);
}

void lent_memory::upload(queue_state& user, std::byte* device, const label& cause) const {
  user.upload_packed(device, packed_, on_host_, bytes_, cause);
  user.wait_for_device();
}

void lent_memory::download(queue_state& user, const std::byte* device, const label& cause) {
  if (!was_written_unannounced()) {
    user.download_packed(on_host_, device, packed_, bytes_, cause);
    return accept_writes();
  }
  std::vector<std::byte> fetched(bytes_);
  user.download(fetched.data(), device, bytes_, cause);
  user.wait_for_device();
  const auto size = static_cast<std::size_t>(on_host_.element_bytes);
  for (std::size_t at = 0; at < bytes_; at += size)
    if (std::memcmp(&last_seen_[at], data() + at, size) == 0)
      std::memcpy(data() + at, &fetched[at], size);
  last_seen_ = std::move(fetched);  // So the caller's writes still show, and reach the device.
}

}  // namespace spanwise::detail
