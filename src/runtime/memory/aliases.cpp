#include "src/runtime/memory/aliases.hpp"

#include <bit>
#include <map>

#include "src/runtime/memory/overlap.hpp"
#include "src/runtime/memory/packing.hpp"
#include "src/runtime/memory/storage.hpp"

namespace spanwise::detail {

namespace {

/// Blocks are kept by size class and then by address, so a search looks back one block's length in
/// each class, however many there are.
class host_memory_index {
 public:
  struct entry {
    storage* owner;
    footprint memory;
  };

  /// Never destroyed, as users' global arrays leave it at exit.
  static host_memory_index& instance() {
    static auto* const index = new host_memory_index;
    return *index;
  }

  void insert(const entry& added) {
    entries_.emplace(key_of(added.memory), added);
    ++size;
  }

  void erase(const entry& removed) {
    const auto [first, end] = entries_.equal_range(key_of(removed.memory));
    const auto found = std::find_if(
        first, end, [&](const auto& one) { return one.second.owner == removed.owner; });
    entries_.erase(found);
    --size;
  }

  void for_each_over(const footprint& memory, const auto& visit) const {
    const std::uintptr_t begin = key_of(memory).second;
    const std::uintptr_t end = begin + static_cast<std::uintptr_t>(spanned_bytes(memory));
    for (auto next = entries_.begin(); next != entries_.end();) {
      const int size_class = next->first.first;
      const std::uintptr_t reach = std::min(begin, std::uintptr_t{1} << size_class);
      for (next = entries_.lower_bound({size_class, begin - reach});
           next != entries_.end() && next->first < key{size_class, end}; ++next)
        if (sharing_between(memory, next->second.memory) != sharing::none)
          visit(*next->second.owner);
      next = entries_.lower_bound({size_class + 1, 0});
    }
  }

  std::recursive_mutex mutex;
  std::atomic<std::size_t> size = 0;

 private:
  using key = std::pair<int, std::uintptr_t>;

  static key key_of(const footprint& memory) {
    return {std::bit_width(static_cast<std::uint64_t>(spanned_bytes(memory))),
            // Sound: addresses are only compared here.
            reinterpret_cast<std::uintptr_t>(first_foreign_byte(memory))};
  }

  std::multimap<key, entry> entries_;
};

}  // namespace

void register_host_memory(storage& owner, const footprint& memory) {
  host_memory_index& index = host_memory_index::instance();
  const std::lock_guard lock(index.mutex);
  index.insert({&owner, memory});
  index.for_each_over(memory, [&](storage& other) {
    if (&other == &owner) return;
    other.count_alias(1);
    owner.count_alias(1);
  });
}

void unregister_host_memory(storage& owner, const footprint& memory) noexcept {
  host_memory_index& index = host_memory_index::instance();
  const std::lock_guard lock(index.mutex);
  index.erase({&owner, memory});
  if (!owner.has_aliases()) return;
  index.for_each_over(memory, [&](storage& other) {
    other.count_alias(-1);
    owner.count_alias(-1);
  });
}

std::vector<std::shared_ptr<storage>> storages_over(const footprint& memory) {
  host_memory_index& index = host_memory_index::instance();
  std::vector<std::shared_ptr<storage>> found;
  if (index.size == 0 || memory.foreign == nullptr || element_count(memory) == 0) return found;
  const std::lock_guard lock(index.mutex);
  index.for_each_over(memory, [&](storage& owner) {
    found.emplace_back() = owner.weak_from_this().lock();
    if (!found.back()) found.pop_back();  // It is being destroyed.
  });
  return found;
}

void settle_aliases(const footprint& host_memory, use purpose, const storage* except,
                    bool rechecks_loans) {
  // Even a complete overwrite may be of just a part of the other's memory.
  if (purpose == use::overwrite) purpose = use::partial_overwrite;
  for (const std::shared_ptr<storage>& other : storages_over(host_memory))
    if (other.get() != except) other->make_current_on_host(purpose, rechecks_loans);
}

}  // namespace spanwise::detail
