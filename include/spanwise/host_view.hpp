// The host reads and writes an array through a host view.
#pragma once

#include <spanwise/detail/memory/storage_calls.hpp>
#include <spanwise/view.hpp>

namespace spanwise {

/// A host view is a `view` of an array's values on the host, which stays right across launches.
/// `array::read_on_host` and its siblings return one.
///
/// If a kernel has used the array meanwhile, the next access waits for it and copies what is
/// needed. The access throws if that kernel failed, or if the array was resized or assigned to. A
/// host view that is not used costs a launch nothing. It keeps the array's memory alive, and its
/// cuts are host views too.
///
/// Each access makes a quick check, so take `data()` or a `std::span` before a hot loop.
/// docs/guide/safety.md says how such pointers are guarded.
template <class T, int Rank = 1, class Layout = layout_right>
class host_view : public view<T, Rank, Layout>,
                  public detail::shaped<host_view<T, Rank, Layout>, Rank, Layout> {
  using plain = view<T, Rank, Layout>;
  using cuts = detail::shaped<host_view, Rank, Layout>;

 public:
  /// Makes a view with no elements.
  host_view() = default;

  /// Converts another host view. This may add `const`, and may change the layout to
  /// `layout_stride`.
  template <class U, class From>
    requires std::is_convertible_v<view<U, Rank, From>, plain>
  host_view(const host_view<U, Rank, From>& other)
      : host_view(other.unchecked(), other.contents_, other.access_) {}

  /// Makes this a view of other memory, which belongs to no array and is not refreshed.
  template <class U, class From, index_t... Fixed>
  host_view& operator=(const view<U, Rank, From, Fixed...>& other) {
    return *this = host_view(other, nullptr, &detail::unrestricted_access);
  }

  using cuts::extents, cuts::extent, cuts::stride, cuts::size, cuts::empty, cuts::is_dense;
  using cuts::part, cuts::every, cuts::slice, cuts::transposed, cuts::reshaped, cuts::flat;
  using cuts::rank, typename cuts::layout_type;

  /// Returns the element at these indices, one for each axis.
  template <std::integral... Index>
    requires(sizeof...(Index) == Rank)
  T& operator()(Index... indices) const {
    return refreshed()(indices...);
  }
  /// Returns the element at this position.
  T& operator[](const point<Rank>& at) const { return refreshed()[at]; }

  /// Returns the address of the first element, which does not change while the array keeps its
  /// memory.
  T* data() const { return refreshed().data(); }

  /// Returns the same elements as a `std::span`. The view must have one axis, and not be
  /// `layout_stride`.
  operator std::span<T>() const
    requires std::is_convertible_v<plain, std::span<T>>
  {
    return refreshed();
  }

  /// Returns the same elements as an mdspan of type `M`, as `view::to_mdspan` does.
  template <class M>
  M to_mdspan() const {
    return refreshed().template to_mdspan<M>();
  }

 private:
  template <class, int, class>
  friend class host_view;
  friend struct detail::internals;

  host_view(const plain& memory, std::shared_ptr<detail::storage> owner,
            const detail::host_access* access)
      : plain(memory), contents_(std::move(owner)), access_(access) {}

  const plain& unchecked() const { return *this; }

  const plain& refreshed() const {
    constexpr bool writes = !std::is_const_v<T>;
    detail::host_access granted{};
    __atomic_load(access_, &granted, __ATOMIC_ACQUIRE);
    if (granted < (writes ? detail::host_access::write : detail::host_access::read)) [[unlikely]]
      detail::regain_access(contents_.get(), writes ? detail::use::update : detail::use::read);
    return *this;
  }

  template <int ToRank, class ToLayout>
  auto remap(index_t offset, const detail::mapping<ToRank, ToLayout>& to) const {
    return host_view<T, ToRank, ToLayout>(detail::internals::remap(unchecked(), offset, to),
                                          contents_, access_);
  }

  std::shared_ptr<detail::storage> contents_;
  const detail::host_access* access_ = &detail::unrestricted_access;
};

}  // namespace spanwise
