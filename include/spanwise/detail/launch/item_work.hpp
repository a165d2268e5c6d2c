// Running a body for one item.
#pragma once

#include <spanwise/detail/launch/body_rules.hpp>
#include <spanwise/detail/launch/bound.hpp>
#include <spanwise/detail/memory/pack.hpp>

namespace spanwise::detail {

/// Outputs overlap nothing, and parameters are the only place where Clang listens to __restrict.
/// Without it, `out += x` in a loop stores to memory on every turn. Forcing this inline would
/// remove the parameters before the body's accesses are inside.
template <class Function, class... Pointee>
inline void with_restricted(const Function& function, Pointee* __restrict... pointers) {
  function(pointers...);
}

struct unadjusted {
  SPANWISE_DETAIL_INLINE auto* operator()(auto* pointer) const { return pointer; }
};

/// Calls `visit(number, element)` for elements `first`, `first + step`, ... of a chunk.
template <bool IsElement, class Chunk, class Visit>
void for_each_element(Chunk& chunk, index_t first, index_t step, Visit visit) {
  if constexpr (IsElement) {
    if (first == 0) visit(0, chunk);
  } else {
    const grid<Chunk::rank, layout_right> shape{chunk.extents()};
    for (index_t number = first; number < shape.size(); number += step)
      visit(number, chunk[shape.point_of(number)]);
  }
}

/// The checked build's test that an overwrite is complete.
template <class Bound>
struct overwrite_check {
  static void fill(auto& chunk, unsigned char pattern, index_t first = 0, index_t step = 1) {
    if constexpr (Bound::overwrites)
      for_each_element<Bound::writes_element>(
          chunk, first, step, [=](index_t, auto& element) { poison(element, pattern); });
  }

  /// An element that still holds the pattern, or -1.
  static index_t unwritten(auto& chunk, unsigned char pattern, index_t first = 0,
                           index_t step = 1) {
    index_t found = -1;
    if constexpr (Bound::overwrites)
      for_each_element<Bound::writes_element>(chunk, first, step,
                                              [&](index_t number, auto& element) {
                                                if (found < 0 && is_poisoned(element, pattern))
                                                  found = number;
                                              });
    return found;
  }

  static void report(const Bound& bound, const auto& who, index_t element, bool confirmed) {
    if constexpr (Bound::overwrites)
      if (element >= 0 && (confirmed || poison_is_telling<typename Bound::element_type>))
        internals::require(rebased(bound.whole, bound.pointer(), who), false,
                           {fault_kind::incomplete_overwrite, 0, element, 0});
  }
};

template <int Leader, class Body, class BoundPack>
struct item_work;

/// `Leader` is the argument whose position the body gets, or -1 for the item's own.
template <int Leader, class Body, std::size_t... Index, class... Bound>
struct item_work<Leader, Body, indexed_pack<std::index_sequence<Index...>, Bound...>> {
  static constexpr bool is_scattered = (Bound::is_scattered || ...);
  static constexpr bool shares_inputs = (Bound::is_shared_input || ...);

  [[no_unique_address]] Body body;
  pack<Bound...> bound;

  template <class Item>
  static consteval bool is_valid() {
    return is_valid_for<decltype(position_of(std::declval<pack<Bound...>>(), std::declval<Item>())),
                        std::remove_reference_t<decltype(std::declval<Bound>().get(
                            std::declval<Bound>().pointer(), std::declval<Item>()))>...>();
  }

  /// Calls `loop(run)`, where `run(item)` runs the body. `Adjust` may tell the compiler more about
  /// each pointer.
  template <class Adjust, class Loop>
  SPANWISE_DETAIL_INLINE void enter(const Loop& loop) const {
    with_restricted(
        [&](auto*... pointers) SPANWISE_DETAIL_INLINE {
          loop([&](const auto& who) SPANWISE_DETAIL_INLINE {
            if ((member<Index>(bound).active(who) && ...))
              run(who, make_pack(pointers...), member<Index>(bound).get(pointers, who)...);
          });
        },
        std::conditional_t<Bound::points_to_local, unadjusted, Adjust>{}(
            member<Index>(bound).pointer())...);
  }

  template <class Item>
  SPANWISE_DETAIL_INLINE static auto position_of(const pack<Bound...>& from, const Item& who) {
    if constexpr (Leader >= 0) {
      return member<Leader>(from).position(who);
    } else {
      return simplified(who.at);
    }
  }

 private:
  template <class Position, class... Parameter>
  static consteval bool is_valid_for() {
    if constexpr (is_valid_body<Body, Position, Parameter...>()) {
      return ([] {
        if constexpr (Bound::writes_element) {
          return takes_by_reference<Index, Body, Position, Parameter...>(
              std::index_sequence_for<Bound...>{});
        } else {
          return true;
        }
      }() && ...);
    } else {
      return false;
    }
  }

  SPANWISE_DETAIL_INLINE void run(const auto& who, [[maybe_unused]] const auto& pointers,
                                  auto&&... given) const {
    if constexpr (checked_build) (overwrite_check<Bound>::fill(given, poison_byte), ...);
    call(who, given...);
    if constexpr (checked_build) check_overwrites(who, given...);
    (member<Index>(bound).after_body(member<Index>(pointers), who, given), ...);
  }

  SPANWISE_DETAIL_INLINE void call(const auto& who, auto&... given) const {
    const Body own = body;  // Even a functor's mutable members are then not shared.
    auto at = position_of(bound, who);
    own(at, given...);
  }

  // A small integer may equal the pattern by chance, but not two patterns in turn.
  void check_overwrites(const auto& who, auto&... given) const {
    [[maybe_unused]] const bool suspect[] = {
        overwrite_check<Bound>::unwritten(given, poison_byte) >= 0 ..., false};
    if (!(suspect[Index] || ...)) return;
    constexpr bool can_repeat = (Bound::repeatable && ...);
    [[maybe_unused]] constexpr unsigned char pattern = can_repeat ? poison_byte ^ 1 : poison_byte;
    if constexpr (can_repeat) {
      (overwrite_check<Bound>::fill(given, pattern), ...);
      call(who, given...);
    }
    (overwrite_check<Bound>::report(
         member<Index>(bound), who,
         suspect[Index] ? overwrite_check<Bound>::unwritten(given, pattern) : -1, can_repeat),
     ...);
  }
};

}  // namespace spanwise::detail
