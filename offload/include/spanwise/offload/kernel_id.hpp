// A name for a kernel that is the same in the host and device passes, and unique in the program.
//
// Clang 19 names a target region after its enclosing function, closure types included. Closures in
// static functions of the same name then collide across files, and the two passes number closures
// differently; either way the wrong kernel runs, with no message. So the region's function takes
// only an id, and finds the kernel's type through a friend function.
#pragma once

#include <cstdint>
#include <type_traits>

#include <spanwise/detail/contract/text_hash.hpp>

// spanwise::spanwise sets this to the CMake target's name, as two targets may share a source.
#ifndef SPANWISE_KERNEL_SALT
#define SPANWISE_KERNEL_SALT ""
#endif

namespace spanwise::detail {

template <std::uint64_t Site, int Ordinal>
struct kernel_id {
  friend auto kernel_of(kernel_id);
};

template <class Id, class Kernel>
struct kernel_registration {
  friend auto kernel_of(Id) { return std::type_identity<Kernel>{}; }
};

/// Of the source being compiled, the type's printed name, which has each closure's line, and the
/// sizes of what the kernel uses. If those differ between the passes, so do the kernel's names, and
/// the link says so.
template <class Kernel>
consteval std::uint64_t site_of_kernel() {
  std::uint64_t sizes = sizeof(Kernel);
  if constexpr (requires { Kernel::element_sizes; }) sizes += Kernel::element_sizes << 12;
  return text_hash(SPANWISE_KERNEL_SALT, text_hash(__BASE_FILE__, type_hash<Kernel>() + sizes));
}

/// One closure in several instances of a template has one site, so each takes the next ordinal.
template <class Kernel, std::uint64_t Site = site_of_kernel<Kernel>(), int Ordinal = 0>
consteval auto id_of_kernel() {
  using id = kernel_id<Site, Ordinal>;
  if constexpr (requires { kernel_of(id{}); }) {
    return id_of_kernel<Kernel, Site, Ordinal + 1>();
  } else {
    static_assert(sizeof(kernel_registration<id, Kernel>) > 0);
    return id{};
  }
}

}  // namespace spanwise::detail
