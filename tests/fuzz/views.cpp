// Any view, cut in any way and split in any way, is refused or gives no element to two items.
#include <algorithm>
#include <numeric>

#include <spanwise/coloured.hpp>
#include <spanwise/launch.hpp>
#include <spanwise/lists.hpp>

#include "tests/fuzz/choices.hpp"

namespace {

namespace sw = spanwise;
using box = sw::part_of<int, 3, sw::layout_stride>;

const sw::queue& cpu() {
  static const sw::queue q(sw::backend::cpu);
  return q;
}

sw::point<3> sizes(choices& choose) {
  return {choose.usually(choose.below(7)), choose.usually(1 + choose.below(6)),
          choose.usually(1 + choose.below(6))};
}

box cut(choices& choose, const box& whole) {
  const auto within = [&](int axis) {
    const sw::index_t begin = std::min<sw::index_t>(choose.below(3), whole.extent(axis));
    return sw::range(choose.usually(begin), choose.usually(whole.extent(axis) - choose.below(2)));
  };
  const sw::point<3> given = sizes(choose);
  switch (choose.below(5)) {
    case 0:
      return whole.part(within(0), within(1), sw::all).part(sw::all, sw::all, within(2));
    case 1:
      return whole.every(given[0], given[1], given[2]);
    case 2:
      return whole.transposed();
    case 3:
      return whole.reshaped(given[0], given[1], choose.usually(whole.extent(2)));
    default:
      return whole.slice<1>(given[0]).reshaped(whole.extent(0), 1, whole.extent(2));
  }
}

/// Returns false, having run nothing, if the split is valid but has too many items to try.
template <class Split>
bool count_visits(const Split& split) {
  const auto argument = sw::update(split);
  const auto shape = argument.items().extents;
  long double items = 1;
  for (const sw::index_t extent : shape.values) items *= extent;
  if (items > 1 << 14 && items <= 0x1p47L) return false;
  sw::launch(cpu(), sw::args(argument), [](auto, auto& chunk) {
    if constexpr (requires { chunk.centre(); }) {
      ++chunk.centre();
    } else if constexpr (requires { chunk.extents(); }) {
      const sw::detail::grid<std::remove_cvref_t<decltype(chunk)>::rank, sw::layout_right> all{
          chunk.extents()};
      all.for_each(0, all.size(), [&](sw::index_t, auto at) { ++chunk[at]; });
    } else {
      ++chunk;
    }
  });
  return true;
}

std::vector<sw::index_t> list(choices& choose) {
  std::vector<sw::index_t> entries(choose.below(6));
  sw::index_t last = 0;
  for (sw::index_t& entry : entries) entry = choose.usually(last += choose.below(4));
  return entries;
}

/// Returns whether every element must have been visited.
bool split_and_visit(choices& choose, const box& part) {
  const sw::point<3> first = sizes(choose), second = sizes(choose);
  switch (choose.below(8)) {
    case 0:
      return count_visits(sw::elements(part));
    case 1:
      return count_visits(sw::tiles(part, first));
    case 2:
      return count_visits(sw::strided(part, first));
    case 3:
      return count_visits(sw::strided(part, first, second));
    case 4:
      return count_visits(sw::slices<2, 0>(part));
    case 5: {
      const sw::index_list picks(cpu(), list(choose), choose.below(20) - 1);
      count_visits(sw::picked(sw::strided(part, first), picks));
      return false;
    }
    case 6:
      count_visits(sw::segments(part.flat(), sw::offset_list(cpu(), list(choose))));
      return false;
    default:
      count_visits(sw::coloured(part, sw::colouring<3>{second[0], {second[1], second[2], 1}},
                                choose.usually(choose.below(2)), {first, {0, 0, -1}}));
      return false;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  choices choose(data, size);
  const sw::point<3> extents = sizes(choose);
  sw::point<3> strides;
  std::uint64_t dense = 1;
  for (int axis = 2; axis >= 0; --axis) {
    strides[axis] = choose.usually(choose.below(4) == 3 ? choose.below(40) : sw::index_t(dense));
    dense = static_cast<std::uint64_t>(strides[axis]) * extents[axis];
  }
  const std::optional<std::size_t> needed = elements_behind(extents.values, strides.values);
  if (!needed) return 0;

  std::vector<int> visits(*needed);
  try {
    box part = sw::as_part(sw::view<int, 3, sw::layout_stride>(visits.data(), extents, strides));
    for (int cuts = choose.below(4); cuts > 0; --cuts) part = cut(choose, part);
    if (split_and_visit(choose, part))
      require(std::reduce(visits.begin(), visits.end()) == part.size(), "a split covers its part");
    require(std::ranges::all_of(visits, [](int count) { return count <= 1; }),
            "chunks are disjoint");
  } catch (const sw::error& refusal) {
    require(refusal.code() <= sw::errc::overflow, "a bad shape has one of the first three codes");
    require(std::reduce(visits.begin(), visits.end()) == 0, "a refused call writes nothing");
  }
  return 0;
}
