// Two boxes meet if some sum of stride x step, with each step in its range, hits the distance
// between them. That is a bounded Diophantine equation. Taken from the largest stride down, each
// axis of a real layout leaves one or two candidates, so the search ends at once.
#include "src/runtime/memory/overlap.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace spanwise::detail {
namespace {

__extension__ using wide = __int128;

class stride_equation {
 public:
  /// Allows `stride` times any step from `lowest` to `highest`.
  void add(index_t stride, index_t lowest, index_t highest) {
    if (stride == 0) return;
    shift_ += wide{stride} * lowest;
    const wide steps = wide{highest} - lowest;
    if (steps == 0) return;
    term* const end = terms_.data() + count_;
    term* const place =
        std::find_if(terms_.data(), end, [stride](const term& t) { return t.stride <= stride; });
    if (place != end && place->stride == stride) {
      place->steps += steps;
      return;
    }
    std::move_backward(place, end, end + 1);
    *place = {stride, steps, 0, 0};
    ++count_;
  }

  sharing solve(wide target) {
    wide reach = 0;
    index_t divisor = 0;
    for (int i = count_ - 1; i >= 0; --i) {
      term& t = terms_[i];
      t.reach_of_rest = reach;
      t.divisor = divisor = std::gcd(divisor, t.stride);
      reach += t.stride * t.steps;
    }
    target -= shift_;
    return target < 0 || target > reach ? sharing::none : search(0, target);
  }

 private:
  struct term {
    index_t stride;
    wide steps;
    wide reach_of_rest;
    index_t divisor;  ///< Of this stride and all smaller ones.
  };

  sharing search(int i, wide target) {
    if (i == count_) return sharing::some;  // The last axis left nothing over.
    const term& t = terms_[i];
    if (target % t.divisor != 0) return sharing::none;
    const wide fewest = std::max<wide>(0, (target - t.reach_of_rest + t.stride - 1) / t.stride);
    for (wide step = std::min(t.steps, target / t.stride); step >= fewest; --step) {
      if (--attempts_left_ < 0) return sharing::undecided;
      const sharing found = search(i + 1, target - step * t.stride);
      if (found != sharing::none) return found;
    }
    return sharing::none;
  }

  std::array<term, 2 * max_rank + 1> terms_;
  int count_ = 0;
  wide shift_ = 0;
  int attempts_left_ = 1 << 20;
};

wide first_byte(const footprint& memory) {
  // Sound: addresses are only compared here.
  return wide{reinterpret_cast<std::uintptr_t>(memory.foreign)} +
         wide{memory.offset} * memory.element_bytes;
}

/// The usual case: each axis steps over everything that the faster ones cover.
bool axes_nest(const footprint& memory) {
  for (int axis = 0; axis < memory.rank; ++axis) {
    if (memory.extents[axis] == 1) continue;
    index_t covered = 0;
    for (int other = 0; other < memory.rank; ++other)
      if (other != axis && memory.strides[other] <= memory.strides[axis])
        covered += (memory.extents[other] - 1) * memory.strides[other];
    if (memory.strides[axis] <= covered) return false;
  }
  return true;
}

}  // namespace

index_t spanned_bytes(const footprint& memory) {
  index_t last = 0;
  for (int axis = 0; axis < memory.rank; ++axis)
    last += (memory.extents[axis] - 1) * memory.strides[axis];
  return (last + 1) * memory.element_bytes;
}

sharing sharing_between(const footprint& first, const footprint& second) {
  if (!share_address_space(first, second)) return sharing::none;
  const wide distance = first_byte(second) - first_byte(first);
  if (distance >= spanned_bytes(first) || -distance >= spanned_bytes(second)) return sharing::none;

  stride_equation equation;
  for (int axis = 0; axis < first.rank; ++axis)
    if (first.extents[axis] > 1)
      equation.add(first.strides[axis] * first.element_bytes, 0, first.extents[axis] - 1);
  for (int axis = 0; axis < second.rank; ++axis)
    if (second.extents[axis] > 1)
      equation.add(second.strides[axis] * second.element_bytes, 1 - second.extents[axis], 0);
  // Elements of one size on one grid meet whole or not at all, and the search is shorter.
  if (first.element_bytes != second.element_bytes || distance % first.element_bytes != 0)
    equation.add(1, 1 - second.element_bytes, first.element_bytes - 1);
  return equation.solve(distance);
}

sharing sharing_within(const footprint& memory) {
  if (axes_nest(memory)) return sharing::none;
  // Two positions differ first on some axis, and may differ either way on the later ones.
  for (int axis = 0; axis < memory.rank; ++axis) {
    if (memory.extents[axis] == 1) continue;
    stride_equation equation;
    equation.add(memory.strides[axis], 1, memory.extents[axis] - 1);
    for (int later = axis + 1; later < memory.rank; ++later)
      equation.add(memory.strides[later], 1 - memory.extents[later], memory.extents[later] - 1);
    if (const sharing found = equation.solve(0); found != sharing::none) return found;
  }
  return sharing::none;
}

}  // namespace spanwise::detail
