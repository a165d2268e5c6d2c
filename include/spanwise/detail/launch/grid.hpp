// The work items of a launch or a phase, and their numbering.
#pragma once

#include <array>

#include <spanwise/detail/contract/compiler.hpp>
#include <spanwise/layout.hpp>

namespace spanwise::detail {

/// Items are numbered in the memory order of the split that defines them, so that neighbouring
/// threads touch neighbouring memory.
template <int Rank, class Layout>
using order_for = std::conditional_t<(Rank > 1 && std::is_same_v<Layout, layout_left>), layout_left,
                                     layout_right>;

template <int Rank, bool InPhase = false>
struct item {
  static constexpr int rank = Rank;
  static constexpr bool in_phase = InPhase;

  index_t number;
  point<Rank> at;
  index_t lane = 0;  ///< Which of a team's threads runs it, where that matters.
};

template <int Rank, class Order>
struct grid {
  static constexpr int rank = Rank;
  using order = Order;

  point<Rank> extents;

  constexpr index_t size() const { return product(extents); }

  SPANWISE_DETAIL_INLINE constexpr point<Rank> point_of(index_t number) const {
    point<Rank> at;
    auto rest = static_cast<std::uint64_t>(number);  // Unsigned division is the cheaper one.
    for (int step = 0; step + 1 < Rank; ++step) {
      const int axis = axis_by_speed<Rank, Order>(step);
      const auto extent = static_cast<std::uint64_t>(extents[axis]);
      at[axis] = static_cast<index_t>(rest % extent);
      rest /= extent;
    }
    at[axis_by_speed<Rank, Order>(Rank - 1)] = static_cast<index_t>(rest);
    return at;
  }

  constexpr index_t number_of(const point<Rank>& at) const {
    return mapping<Rank, Order>::dense(extents).offset(at);
  }

  /// Calls `visit(number, at)` for the items from `begin` to `end` in order, with a plain counted
  /// loop along the fastest axis for the vectoriser.
  template <class Visit>
  SPANWISE_DETAIL_INLINE void for_each(index_t begin, index_t end, Visit visit) const {
    if constexpr (Rank == 1) {
      for (index_t number = begin; number < end; ++number) visit(number, point<1>{number});
    } else if (begin < end) {
      constexpr int fastest = axis_by_speed<Rank, Order>(0);
      for (point<Rank> row = point_of(begin); begin < end; row[fastest] = 0) {
        const index_t length = smaller(end - begin, extents[fastest] - row[fastest]);
        for (index_t i = 0; i < length; ++i) {
          point<Rank> at = row;
          at[fastest] += i;
          visit(begin + i, at);
        }
        begin += length;
        for (int step = 1; step < Rank; ++step) {
          const int axis = axis_by_speed<Rank, Order>(step);
          if (++row[axis] < extents[axis]) break;
          row[axis] = 0;
        }
      }
    }
  }

  /// `for_each` over all items, as one loop for each axis: fixed extents give fixed trip counts.
  template <int Step = Rank - 1, class Visit>
  SPANWISE_DETAIL_INLINE void for_all(const Visit& visit, index_t outer = 0,
                                      point<Rank> at = {}) const {
    constexpr int axis = axis_by_speed<Rank, Order>(Step);
    for (index_t i = 0; i < extents[axis]; ++i) {
      at[axis] = i;
      if constexpr (Step == 0) {
        visit(outer * extents[axis] + i, at);
      } else {
        for_all<Step - 1>(visit, outer * extents[axis] + i, at);
      }
    }
  }
};

/// Grids of one rank must have one shape. Between ranks, items pair up by number.
template <class First, class Second>
constexpr bool grids_agree(const First& first, const Second& second) {
  if constexpr (First::rank == Second::rank) {
    return first.extents == second.extents;
  } else {
    return first.size() == second.size();
  }
}

/// Division by a number fixed for a launch, as a multiplication: a GPU has no divider.
/// Exact for dividends below 2^63 (Granlund and Montgomery, 1994).
class divider {
  __extension__ using wide = unsigned __int128;

 public:
  divider() = default;
  explicit divider(index_t divisor) {
    if (divisor <= 1) return;
    const auto value = static_cast<std::uint64_t>(divisor);
    shift_ = static_cast<std::uint64_t>(64 - __builtin_clzll(value - 1));
    multiplier_ = static_cast<std::uint64_t>((((wide{1} << shift_) - value) << 64) / value) + 1;
  }

  SPANWISE_DETAIL_INLINE index_t quotient(index_t dividend) const {
    const auto value = static_cast<std::uint64_t>(dividend);
    const auto high = static_cast<std::uint64_t>(wide{value} * multiplier_ >> 64);
    return static_cast<index_t>((high + value) >> shift_);
  }

  /// The same in a third of the instructions, where both numbers are below 2^31.
  SPANWISE_DETAIL_INLINE std::uint32_t quotient_of_small(std::uint32_t dividend) const {
    const auto multiplier = static_cast<std::uint32_t>(multiplier_ >> 32) + 1;
    const auto high = static_cast<std::uint32_t>(std::uint64_t{dividend} * multiplier >> 32);
    return (high + dividend) >> static_cast<std::uint32_t>(shift_);
  }

 private:
  std::uint64_t multiplier_ = 0;
  std::uint64_t shift_ = 0;
};

/// A launch's grid, prepared for a GPU, where each thread finds its own position.
template <int Rank, class Order>
struct launch_grid : grid<Rank, Order> {
  launch_grid(const grid<Rank, Order>& items) : grid<Rank, Order>(items), count(items.size()) {
    if constexpr (Rank > 1)
      for (int step = 0; step + 1 < Rank; ++step)
        dividers[step] = divider(items.extents[axis_by_speed<Rank, Order>(step)]);
  }

  SPANWISE_DETAIL_INLINE item<Rank> item_of(index_t number) const {
    item<Rank> result{number, {}};
    if constexpr (Rank > 1) {
      for (int step = 0; step + 1 < Rank; ++step) {
        const int axis = axis_by_speed<Rank, Order>(step);
        const index_t rest = dividers[step].quotient(number);
        result.at[axis] = number - rest * this->extents[axis];
        number = rest;
      }
    }
    result.at[axis_by_speed<Rank, Order>(Rank - 1)] = number;
    return result;
  }

  /// For a grid of fewer than 2^31 items.
  SPANWISE_DETAIL_INLINE item<Rank> item_of_small(std::uint32_t number) const {
    item<Rank> result{number, {}};
    if constexpr (Rank > 1) {
      for (int step = 0; step + 1 < Rank; ++step) {
        const int axis = axis_by_speed<Rank, Order>(step);
        const std::uint32_t rest = dividers[step].quotient_of_small(number);
        result.at[axis] = number - rest * static_cast<std::uint32_t>(this->extents[axis]);
        number = rest;
      }
    }
    result.at[axis_by_speed<Rank, Order>(Rank - 1)] = number;
    return result;
  }

  SPANWISE_DETAIL_INLINE item<Rank> item_of_any(index_t number) const {
    if constexpr (Rank > 1 && gpu_pass)
      if (count <= INT32_MAX) [[likely]]
        return {number, item_of_small(static_cast<std::uint32_t>(number)).at};
    return item_of(number);
  }

  index_t count;
  [[no_unique_address]] std::conditional_t<Rank == 1, nothing, std::array<divider, Rank - 1>>
      dividers{};
};

/// A body gets a position of rank 1 as a plain index.
template <int Rank>
SPANWISE_DETAIL_INLINE constexpr auto simplified(const point<Rank>& at) {
  if constexpr (Rank == 1) {
    return at[0];
  } else {
    return at;
  }
}

}  // namespace spanwise::detail
