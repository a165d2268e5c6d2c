// Arguments for the C interfaces. They may break any rule but one: the memory is as large as they
// say.
#pragma once

#include <spanwise/ternary.h>

#include <deque>
#include <vector>

#include "tests/fuzz/choices.hpp"

class c_arguments {
 public:
  /// Thrown for arguments that are valid, but too large to try.
  struct too_large {};

  explicit c_arguments(choices& choose) : choose_(choose) {}

  const spanwise_tensor* tensor(spanwise_type type, std::vector<std::int64_t> extents) {
    if (choose_.rarely()) return nullptr;
    spanwise_tensor made = shaped(type, std::move(extents));
    if (choose_.rarely()) made.rank = choose_.below(2) == 0 ? 0 : 5 + choose_.below(100);
    return &tensors_.emplace_back(made);
  }

  const spanwise_vector* vector(spanwise_type type, std::int64_t size) {
    if (choose_.rarely()) return nullptr;
    const spanwise_tensor t = shaped(type, {size});
    return &vectors_.emplace_back(
        spanwise_vector{t.data, t.type, t.memory, t.extents[0], t.strides[0]});
  }

  const spanwise_matrix* matrix(spanwise_type type, std::int64_t batches, std::int64_t rows,
                                std::int64_t columns) {
    if (choose_.rarely()) return nullptr;
    const bool transposes = choose_.ConsumeBool();
    if (transposes) std::swap(rows, columns);
    const spanwise_tensor t = shaped(type, {batches, rows, columns}, true);
    const spanwise_matrix made{t.data,       t.type,       t.memory,     t.extents[0], t.extents[1],
                               t.extents[2], t.strides[0], t.strides[1], t.strides[2]};
    return &matrices_.emplace_back(transposes ? spanwise_transposed(made) : made);
  }

  /// Exactly as large as the shape, so that ASan sees any access beyond it.
  void* memory(std::span<const std::int64_t> extents, std::span<const std::int64_t> strides,
               std::size_t element_bytes) {
    const std::optional<std::size_t> needed = elements_behind(extents, strides);
    if (!needed) throw too_large{};
    const std::size_t bytes = *needed * element_bytes;
    if (choose_.rarely())
      for (std::vector<unsigned char>& earlier : blocks_)
        if (earlier.size() > bytes) return earlier.data() + choose_.below(2);
    std::vector<unsigned char>& block = blocks_.emplace_back(bytes);
    const int first = choose_.below(256), step = choose_.below(4);
    for (std::size_t i = 0; i < bytes; ++i) block[i] = static_cast<unsigned char>(first + step * i);
    originals_.push_back(block);
    return block.data();
  }

  bool are_untouched() const { return blocks_ == originals_; }

 private:
  spanwise_tensor shaped(spanwise_type type, std::vector<std::int64_t> extents,
                         bool is_batch = false) {
    spanwise_tensor made{nullptr,
                         choose_.rarely() ? choose_.below(11) - 1 : type,
                         choose_.usually_32(choose_.below(2)),
                         static_cast<std::int32_t>(extents.size()),
                         {},
                         {}};
    std::uint64_t dense = 1;
    for (int axis = made.rank - 1; axis >= 0; --axis) {
      made.extents[axis] = extents[axis] = choose_.usually(extents[axis]);
      made.strides[axis] = choose_.usually(static_cast<std::int64_t>(dense));
      dense = static_cast<std::uint64_t>(made.strides[axis]) * extents[axis] + choose_.below(4) / 3;
    }
    // An interface may ignore these strides, so they must not make the shape look invalid.
    std::vector<std::int64_t> strides(made.strides, made.strides + made.rank);
    if (is_batch ? extents.front() == 1 : extents.back() == 1)
      (is_batch ? strides.front() : strides.back()) = 0;
    constexpr std::size_t bytes[] = {8, 4, 2, 2, 1, 1, 4, 16, 8};
    made.data = memory(extents, strides, made.type >= 0 && made.type <= 8 ? bytes[made.type] : 8);
    if (choose_.rarely()) made.data = nullptr;
    return made;
  }

  choices& choose_;
  std::deque<std::vector<unsigned char>> blocks_, originals_;
  std::deque<spanwise_tensor> tensors_;
  std::deque<spanwise_vector> vectors_;
  std::deque<spanwise_matrix> matrices_;
};
