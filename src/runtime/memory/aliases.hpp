// Recognises host memory that a storage also has on a device: a mirrored container, a container on
// loan, or an array seen through a host view. Storages over the same memory are each other's
// aliases. Values pass between them through the host, so at most one has newer ones on its device.
#pragma once

#include <memory>
#include <vector>

#include <spanwise/detail/contract/footprint.hpp>

namespace spanwise::detail {

void register_host_memory(storage& owner, const footprint& memory);
void unregister_host_memory(storage& owner, const footprint& memory) noexcept;

/// The storages whose host memory shares a byte with `memory`.
std::vector<std::shared_ptr<storage>> storages_over(const footprint& memory);

/// Before host memory is used by other means than a storage that has it: brings that storage's
/// values to the host, and if the use writes, makes its copy on the device stale. No queue or
/// storage need be locked.
void settle_aliases(const footprint& host_memory, use purpose, const storage* except = nullptr,
                    bool rechecks_loans = true);

}  // namespace spanwise::detail
