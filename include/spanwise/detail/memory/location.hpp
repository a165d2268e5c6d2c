// Where a part's memory is, and what can be turned into a part.
#pragma once

#include <memory>

#include <spanwise/detail/contract/footprint.hpp>
#include <spanwise/view.hpp>

namespace spanwise::detail {

struct location {
  memory_kind kind = memory_kind::array;  ///< So an empty part makes no call wait.
  std::shared_ptr<storage> owner;         ///< Of an array.
  const void* foreign = nullptr;          ///< Of the other kinds.
  index_t offset = 0;                     ///< In elements.
  std::shared_ptr<const void> keeper{};   ///< Of host memory that was a temporary's.
};

/// Throws on a negative or overflowing size, so that no cut or split of a part meets one.
SPANWISE_API void check_view(std::span<const index_t> extents, std::span<const index_t> strides,
                             index_t element_bytes);

template <class T>
concept contiguous_container = requires(T& container) { std::span(container); };

/// What a forwarding reference deduces for a temporary whose elements could end with it.
template <class T>
concept owning_temporary =
    !std::is_reference_v<T> && !std::ranges::enable_borrowed_range<std::remove_cv_t<T>> &&
    std::is_move_constructible_v<T>;

/// The view of a contiguous container. The rows of a C array become further axes.
template <contiguous_container Container>
auto view_of_container(Container& container) {
  const std::span rows(container);
  using row = typename decltype(rows)::element_type;
  return [&]<std::size_t... Axis>(std::index_sequence<Axis...>) {
    // Sound: the rows of a C array are contiguous, and its first element has its address.
    return view(reinterpret_cast<std::remove_all_extents_t<row>*>(rows.data()), rows.size(),
                std::extent_v<row, Axis>...);
  }(std::make_index_sequence<std::rank_v<row>>{});
}

}  // namespace spanwise::detail
