// The host's handle on memory that a kernel will use.
#pragma once

#include <memory>

#include <spanwise/view.hpp>

namespace spanwise {

/// Specialise this to pass a type of your own to kernels, without changing the type. One that is a
/// single block of elements needs only `static auto memory(auto& object)`, which returns a view of
/// it. For any other, see members.hpp.
template <class T>
struct members {};

namespace detail {

template <class T>
concept is_one_block = requires(T& object) { members<std::remove_cvref_t<T>>::memory(object); };

class storage;

enum class memory_kind { array, host, device };

struct location {
  memory_kind kind = memory_kind::array;  ///< So an empty part makes no call wait.
  std::shared_ptr<storage> owner;         ///< Of an array.
  const void* foreign = nullptr;          ///< Of the other kinds.
  index_t offset = 0;                     ///< In elements.
};

template <class T>
inline constexpr bool can_go_to_device = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>;

/// Throws on a negative or overflowing size, so that no cut or split of a part meets one.
SPANWISE_API void check_view(std::span<const index_t> extents, std::span<const index_t> strides,
                             index_t element_bytes);

}  // namespace detail

/// Some or all of an array, of host memory or of someone else's device memory. It has no element
/// access: `launch` turns it into a view. A part keeps its array's memory alive, and a cut that
/// does not fit throws.
template <class T, int Rank = 1, class Layout = layout_right>
class part_of : public detail::shaped<part_of<T, Rank, Layout>, Rank, Layout> {
  static_assert(detail::can_go_to_device<T>,
                "spanwise: this element type cannot go to a device; it must be trivially copyable "
                "and not a pointer (store indices instead)");

 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;

  part_of() = default;

  /// May add `const` and forget the layout.
  template <detail::adds_const_at_most<T> U, class From>
    requires(std::is_same_v<Layout, layout_stride> ||
             detail::unit_axis<Rank, From> == detail::unit_axis<Rank, Layout>)
  part_of(const part_of<U, Rank, From>& other)
      : contents_(other.contents_), mapping_{other.mapping_.extents, other.mapping_.strides} {}

 private:
  template <class, int, class>
  friend class part_of;
  friend struct detail::internals;

  part_of(detail::location where, const detail::mapping<Rank, Layout>& map)
      : contents_(std::move(where)), mapping_(map) {}

  detail::mapping<Rank, Layout> get_mapping() const { return mapping_; }

  template <int ToRank, class ToLayout>
  auto remap(index_t offset, const detail::mapping<ToRank, ToLayout>& to) const {
    // An empty part can be reshaped to any extents beside a 0. Other cuts stay within the part.
    if (this->empty()) detail::check_view(to.extents.values, to.strides.values, sizeof(T));
    part_of<T, ToRank, ToLayout> result(contents_, to);
    result.contents_.offset += offset;
    return result;
  }

  bool require(bool holds, detail::fault otherwise) const {
    if (!holds) detail::throw_fault(otherwise);
    return true;
  }

  detail::location contents_;
  detail::mapping<Rank, Layout> mapping_{};
};

namespace detail {

template <class T, int Rank, class Layout, index_t... Fixed>
auto foreign_part(memory_kind kind, const view<T, Rank, Layout, Fixed...>& memory) {
  const mapping<Rank, Layout> map = internals::mapping_of(memory);
  check_view(map.extents.values, map.strides.values, sizeof(T));
  return internals::make<part_of<T, Rank, Layout>>(location{kind, nullptr, memory.data(), 0}, map);
}

}  // namespace detail

/// Memory that is already on the queue's device, such as from `cudaMalloc`. It is used in place.
/// Throws if an extent or stride is negative, or the size overflows.
template <class T, int Rank, class Layout, index_t... Fixed>
part_of<T, Rank, Layout> on_device(const view<T, Rank, Layout, Fixed...>& memory) {
  return detail::foreign_part(detail::memory_kind::device, memory);
}

/// The part that stands for all of an argument. Views, mdspans and contiguous containers are host
/// memory: a call copies them as their access says, and has finished with them when it returns.
/// Throws as `on_device` does.
template <class T, int Rank, class Layout>
part_of<T, Rank, Layout> as_part(const part_of<T, Rank, Layout>& part) {
  return part;
}

template <class T, int Rank, class Layout, index_t... Fixed>
part_of<T, Rank, Layout> as_part(const view<T, Rank, Layout, Fixed...>& memory) {
  return detail::foreign_part(detail::memory_kind::host, memory);
}

template <detail::mdspan_like M>
auto as_part(const M& memory) {
  return as_part(view(memory));
}

template <class Container>
  requires(!detail::is_one_block<Container>) &&
          requires(Container& container) { std::span(container); }
auto as_part(Container&& container) {
  using element = std::remove_reference_t<decltype(std::span(container)[0])>;
  if constexpr (std::is_array_v<element>) {
    return [&]<std::size_t... Axis>(std::index_sequence<Axis...>) {
      const std::span rows(container);
      using number = std::remove_all_extents_t<element>;
      // Sound: the rows of a C array are contiguous, and its first element has its address.
      return as_part(view(reinterpret_cast<number*>(rows.data()), rows.size(),
                          std::extent_v<element, Axis>...));
    }(std::make_index_sequence<std::rank_v<element>>{});
  } else {
    return as_part(view(std::span(container)));
  }
}

template <detail::is_one_block Object>
auto as_part(Object&& object) {
  return as_part(members<std::remove_cvref_t<Object>>::memory(object));
}

}  // namespace spanwise
