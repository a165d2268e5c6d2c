// A part is the host's handle on memory that a kernel will use.
#pragma once

#include <spanwise/detail/memory/location.hpp>
#include <spanwise/detail/memory/values.hpp>

namespace spanwise {

/// Specialise this to pass a type of your own to kernels, without changing the type. One that is a
/// single block of elements needs only `static auto memory(auto& object)`, which returns a view of
/// it. For any other, see `SPANWISE_MEMBERS`.
template <class T>
struct members {};

/// A part stands for some or all of an array, of host memory or of device memory that you
/// allocated. It has the shape queries and cuts of a `view`, but no element access: `launch` turns
/// it into a view. A part keeps its array's memory alive, and a cut that does not fit throws.
template <class T, int Rank = 1, class Layout = layout_right>
class part_of : public detail::shaped<part_of<T, Rank, Layout>, Rank, Layout> {
  static_assert(detail::can_go_to_device<T>,
                "spanwise: this element type cannot go to a device; it must be trivially copyable "
                "and hold no pointer, view or reference. Store indices instead, or specialise "
                "sw::is_pointer_free if no body follows one");

 public:
  /// This is the type of the elements, which is const if they are read-only.
  using element_type = T;
  /// This is the type of the elements without const.
  using value_type = std::remove_const_t<T>;

  /// Makes a part with no elements.
  part_of() = default;

  /// Converts another part. This may add `const`, and may change the layout to `layout_stride`.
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

  part_of(detail::memory_kind kind, const view<T, Rank, Layout>& memory)
      : contents_{kind, nullptr, memory.data()}, mapping_(detail::internals::mapping_of(memory)) {
    detail::check_view(mapping_.extents.values, mapping_.strides.values, sizeof(T));
  }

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

/// Marks memory that is already on the queue's device, such as from `cudaMalloc`, so that it is
/// used in place. Throws if an extent or stride is negative, or the size overflows.
template <class T, int Rank, class Layout, index_t... Fixed>
part_of<T, Rank, Layout> on_device(const view<T, Rank, Layout, Fixed...>& memory) {
  return detail::internals::make<part_of<T, Rank, Layout>>(detail::memory_kind::device, memory);
}

namespace detail {

template <class T>
concept is_part = requires(T& given) {
  []<class U, int Rank, class Layout>(const part_of<U, Rank, Layout>&) {}(given);
};
template <class T>
concept is_array_like = requires(T& given) { given.whole(), given.read_on_host(); };
template <class T>
concept is_one_block = requires(T& object) { members<std::remove_cvref_t<T>>::memory(object); };

/// What `as_part` takes.
template <class T>
concept is_memory = is_part<T> || is_array_like<T> || is_view<T> || is_one_block<T> ||
                    mdspan_like<std::remove_cvref_t<T>> || contiguous_container<T>;

}  // namespace detail

/// Returns the part that stands for all of an array, a mirror or host memory.
///
/// Views, mdspans and contiguous containers are host memory: a call copies them as their access
/// says, and has finished with them when it returns. A temporary container is moved into the part,
/// and lives as long as the part does. Throws as `on_device` does.
template <class Memory>
auto as_part(Memory&& memory) {
  using type = std::remove_cvref_t<Memory>;
  if constexpr (detail::is_part<type>) {
    return type(memory);
  } else if constexpr (detail::is_array_like<Memory>) {
    return memory.whole();
  } else if constexpr (detail::is_view<type>) {
    using part = part_of<typename type::element_type, type::rank, typename type::layout_type>;
    part whole = detail::internals::make<part>(detail::memory_kind::host, memory);
    if constexpr (detail::is_host_view<type>)
      detail::internals::contents(whole).keeper = detail::internals::contents(memory);
    return whole;
  } else if constexpr (detail::mdspan_like<type>) {
    return spanwise::as_part(view(memory));
  } else if constexpr (!detail::is_memory<Memory>) {
    static_assert(!std::is_pointer_v<type>,
                  "spanwise: a pointer has no size; pass sw::view(pointer, n) for host memory, or "
                  "sw::on_device(sw::view(pointer, n))");
    static_assert(
        std::is_pointer_v<type>,
        "spanwise: this is not memory that a kernel can use. Pass an sw::array, a view or "
        "a contiguous container (std::vector<bool> is not one: use char). For your own "
        "type see SPANWISE_MEMBERS, for Eigen's include <spanwise/eigen.hpp>, and for a "
        "number use sw::value");
    return part_of<char>();
  } else if constexpr (detail::owning_temporary<Memory>) {
    const std::shared_ptr<Memory> kept = std::make_shared<type>(std::forward<Memory>(memory));
    auto whole = spanwise::as_part(*kept);
    detail::internals::contents(whole).keeper = kept;
    return whole;
  } else if constexpr (detail::is_one_block<Memory>) {
    return spanwise::as_part(members<type>::memory(memory));
  } else {
    return spanwise::as_part(detail::view_of_container(memory));
  }
}

}  // namespace spanwise
