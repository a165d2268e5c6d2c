// Keeps all the memory of an object with `members` resident on a device.
#pragma once

#include <exception>
#include <vector>

#include <spanwise/members.hpp>
#include <spanwise/mirror.hpp>

namespace spanwise {

/// A `mirror` of each member that is host memory. Each moves on its own, and only when a kernel
/// needs it. Plain values are taken from the object at each launch. The object must outlive this,
/// and its members must keep their sizes; a use after one has changed throws.
template <class Object>
class object_mirror : public detail::object_stand_in {
  static_assert(!std::is_const_v<Object> && detail::is_object<Object>,
                "spanwise: object_mirror takes a writable object of a type with sw::members");

 public:
  /// Throws unless each member is dense.
  object_mirror(const queue& home, Object& object) : object_(object) {
    try {
      parts_of(object, [&]<class Part>(const Part& part) {
        const detail::location& where = detail::internals::contents(part);
        if (where.kind == detail::memory_kind::host)
          add(home, where.foreign, part.size(), sizeof(typename Part::element_type),
              part.is_dense());
        return part;
      });
    } catch (...) {
      end_all();
      throw;
    }
  }

  object_mirror(const object_mirror&) = delete;
  object_mirror& operator=(const object_mirror&) = delete;

  /// Brings the object up to date, and throws if the queue's work failed.
  ~object_mirror() noexcept(false) {
    const std::exception_ptr failure = end_all();
    if (failure && std::uncaught_exceptions() == exceptions_before_)
      std::rethrow_exception(failure);
  }

  /// The object with a part in place of each member, to split as outputs: `elements(m.parts().x)`.
  auto parts() { return parts_of(object_, placer()); }

  /// As for an array, but of every member.
  const Object& read_on_host() const { return on_host(detail::use::read); }
  Object& update_on_host() { return on_host(detail::use::update); }

 private:
  friend struct detail::object_reader<object_mirror>;

  struct resident {
    std::shared_ptr<detail::storage> owner;
    const void* host;
    index_t size;
  };

  template <class Inner, class Place>
  static auto parts_of(Inner& object, const Place& place) {
    const auto part_for = [&]<class Member>(Member& one, auto) {
      if constexpr (detail::is_object<Member>) {
        return parts_of(one, place);
      } else if constexpr (detail::is_memory<Member>) {
        return place(as_part(one));
      } else {
        return one;
      }
    };
    return detail::map_members(object, part_for, [](const auto&... given) {
      return members<std::remove_const_t<Inner>>::assemble(given...);
    });
  }

  void add(const queue& home, const void* host, index_t size, std::size_t element_bytes,
           bool is_dense) {
    residents_.reserve(residents_.size() + 1);
    auto owner = detail::make_storage(home, std::span(&size, 1), element_bytes);
    // A const member is never written: its parts are const too.
    detail::lend_host_memory(owner.get(), const_cast<void*>(host), is_dense);
    residents_.push_back({std::move(owner), host, size});
  }

  /// Turns a member's part into one of its mirror.
  auto placer() const {
    return [this](auto part) {
      detail::location& where = detail::internals::contents(part);
      if (where.kind != detail::memory_kind::host) return part;
      for (const resident& known : residents_) {
        if (known.host != where.foreign || known.size != part.size()) continue;
        where = {detail::memory_kind::array, known.owner};
        return part;
      }
      detail::refuse(errc::invalid_argument, "object_mirror: a member, now of ", part.size(),
                     " elements, has moved or changed its size; end the mirror before resizing");
    };
  }

  Object& on_host(detail::use purpose) const {
    parts_of(object_, placer());  // Refuses to copy to where a member no longer is.
    for (const resident& known : residents_) detail::acquire_on_host(known.owner.get(), purpose);
    return object_;
  }

  /// Returns the first failure, after letting go of every member.
  std::exception_ptr end_all() noexcept {
    std::exception_ptr first;
    for (const resident& known : residents_) {
      try {
        detail::return_host_memory(known.owner, is_still_a_member(known));
      } catch (...) {
        if (!first) first = std::current_exception();
      }
    }
    return first;
  }

  bool is_still_a_member(const resident& known) const {
    bool found = false;
    parts_of(object_, [&](const auto& part) {
      found = found || (detail::internals::contents(part).foreign == known.host &&
                        part.size() == known.size);
      return part;
    });
    return found;
  }

  Object& object_;
  std::vector<resident> residents_;
  int exceptions_before_ = std::uncaught_exceptions();
};

}  // namespace spanwise
