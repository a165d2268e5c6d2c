// The mirrors behind an `object_mirror`.
#pragma once

#include <vector>

#include <spanwise/detail/launch/object_arguments.hpp>

namespace spanwise::detail {

/// The object with `place(part)` for each member that is memory.
template <class Object, class Place>
auto parts_of(Object& object, const Place& place) {
  const auto part_for = [&]<class Member>(Member&& one, auto) {
    if constexpr (is_object<Member>) {
      return parts_of(one, place);
    } else if constexpr (is_memory<Member>) {
      return place(spanwise::as_part(one));
    } else {
      return one;
    }
  };
  return map_members(object, part_for, [](const auto&... given) {
    return members<std::remove_const_t<Object>>::assemble(given...);
  });
}

/// Calls `visit(member)` for each that is memory.
template <class Object, class Visit>
void for_each_memory(Object& object, const Visit& visit) {
  const auto visit_one = [&]<class Member>(Member&& one, auto) {
    if constexpr (is_object<Member>) {
      for_each_memory(one, visit);
    } else if constexpr (is_memory<Member>) {
      visit(one);
    }
    return nothing{};
  };
  map_members(object, visit_one, [](const auto&...) {});
}

template <class Object>
class member_mirrors {
 public:
  member_mirrors(const queue& home, Object& mirrored) : object(mirrored) {
    for_each_memory(object, [&](auto& one) {
      const auto part = spanwise::as_part(one);
      const location& where = internals::contents(part);
      const auto size = part.size();
      if (where.kind != memory_kind::host || find(where.foreign, size) != nullptr) return;
      auto owner = make_storage(home, {&size, 1}, sizeof(typename decltype(part)::element_type));
      lend_host_memory(owner.get(), where.foreign, size, part.is_dense(), {locate, &object});
      residents_.push_back({std::move(owner), where.foreign, size});
    });
  }

  void end() const {
    for_each_despite_failures(residents_,
                              [](const resident& one) { return_host_memory(one.owner); });
  }

  /// Turns a member's part into one of its mirror.
  auto placer() const {
    return [this](auto part) {
      location& where = internals::contents(part);
      if (where.kind != memory_kind::host) return part;
      const resident* const known = find(where.foreign, part.size());
      if (known == nullptr)
        refuse(errc::invalid_argument, "object_mirror: a member, now of ", part.size(),
               " elements, has moved or changed its size; end the mirror before resizing");
      where = {memory_kind::array, known->owner};
      return part;
    };
  }

  Object& on_host(use purpose) const {
    parts_of(object, placer());  // Refuses a member that was empty, and has grown.
    for (const resident& known : residents_) acquire_on_host(known.owner.get(), purpose);
    return object;
  }

  Object& object;

 private:
  struct resident {
    std::shared_ptr<storage> owner;
    const void* host;
    index_t size;
  };

  const resident* find(const void* host, index_t size) const {
    for (const resident& known : residents_)
      if (known.host == host && known.size == size) return &known;
    return nullptr;
  }

  /// As `lender::locate`.
  static variable_id locate(const void* given, const void* data, index_t size, variable_id hint) {
    variable_id number = 0, found = 0;
    for_each_memory(*static_cast<const Object*>(given), [&](const auto& one) {
      if ((++number != hint && hint != 0) || found != 0) return;
      const auto part = spanwise::as_part(one);
      if (internals::contents(part).foreign == data && part.size() == size) found = number;
    });
    return found != 0 || hint == 0 ? found : locate(given, data, size, 0);
  }

  std::vector<resident> residents_;
};

}  // namespace spanwise::detail
