// A user's own splitter, and the checked build's test of it.
#pragma once

#include <vector>

#include <spanwise/detail/launch/splitters.hpp>

namespace spanwise::detail {

template <class Splitter>
struct user_splitter {
  Splitter given;

  constexpr point<1> items(const auto&) const { return given.count(); }
  constexpr bool covers(const auto&) const { return false; }
  constexpr decltype(auto) chunk(const auto& whole, const point<1>& at) const {
    return given.chunk(whole, at[0]);
  }
};

/// Splits a stand-in of the same shape on the host, and throws if two chunks meet.
template <class T, int Rank, class Layout, class Splitter>
void check_disjoint(const point<Rank>& extents, const Splitter& splitter) {
  struct alignas(T) slot {
    unsigned char bytes[sizeof(T)];
  };
  std::vector<slot> stand_in(static_cast<std::size_t>(product(extents)));
  std::vector<index_t> owners(stand_in.size(), -1);
  void* const memory = stand_in.data();
  const view<T, Rank, Layout> whole(static_cast<T*>(memory), extents);

  for (index_t number = 0; number < splitter.count(); ++number) {
    const auto claim = [&](const T& element) {
      const index_t place = &element - whole.data();
      if (place < 0 || place >= whole.size())
        refuse(errc::invalid_argument, "unsafe_split: item ", number, " gets element ", place,
               ", but there are only ", whole.size());
      index_t& owner = owners[static_cast<std::size_t>(place)];
      if (owner >= 0 && owner != number)
        refuse(errc::overlap, "unsafe_split: items ", owner, " and ", number, " both get element ",
               place);
      owner = number;
    };
    decltype(auto) chunk = splitter.chunk(whole, number);
    if constexpr (std::is_reference_v<decltype(chunk)>) {
      claim(chunk);
    } else {
      const grid<decltype(chunk)::rank, layout_right> shape{chunk.extents()};
      shape.for_each(0, shape.size(), [&](index_t, const auto& at) { claim(chunk[at]); });
    }
  }
}

}  // namespace spanwise::detail
