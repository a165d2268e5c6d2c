// The checks and the data movement that every ternary operation starts with.
#pragma once

#include <optional>

#include <spanwise/detail/contract/ieee_mode.hpp>
#include <spanwise/ternary/tensor.hpp>

#include "offload/ternary/operand.hpp"

namespace spanwise::ternary::detail {

using spanwise::detail::footprint;
using spanwise::detail::queue_call;
using spanwise::detail::refuse;

/// The one type that an argument must have, or `real`.
using required_type = std::optional<element_type>;
/// Any of f32, bf16 and f16.
inline constexpr required_type real;

/// One of a call's arguments, with its missing leading axes filled in.
template <int Rank>
class argument {
 public:
  explicit argument(const footprint& memory, element_type type) : memory_(&memory), type_(type) {}

  index_t extent(int axis) const { return placed().extents[axis]; }
  point<Rank> extents() const { return placed().extents; }
  const footprint& memory() const { return *memory_; }

  /// Its address and strides are final only while the call runs.
  operand<Rank> placed() const {
    operand<Rank> result{memory_->data, type_};
    for (int axis = 0; axis < Rank; ++axis) {
      const int own = axis - (Rank - memory_->rank);
      result.extents[axis] = own < 0 ? 1 : memory_->extents[own];
      result.strides[axis] = own < 0 ? 0 : memory_->strides[own];
    }
    return result;
  }

 private:
  const footprint* memory_;
  element_type type_;
};

class call {
 public:
  explicit call(const char* name) : name_(name) {}
  call(const call&) = delete;
  call& operator=(const call&) = delete;

  /// Throws unless `given`, an input or output, has the type, at most `Rank` axes and a dense last.
  template <int Rank>
  argument<Rank> take(const auto& given, const char* name, required_type type) {
    const tensor& erased = internals::contents(given);
    return argument<Rank>(add(erased, name, Rank, type), erased.type);
  }

  /// The same, and also unless it has these extents. `because` says where they come from.
  template <int Rank>
  argument<Rank> take(const auto& given, const char* name, required_type type,
                      const point<Rank>& extents, const char* because) {
    const argument<Rank> taken = take<Rank>(given, name, type);
    if (taken.extents() != extents) refuse_shape(taken.memory(), extents.values, because);
    return taken;
  }

  /// An array of the library's own, which is read.
  const footprint& take(const footprint& memory) { return footprints_[count_++] = memory; }

  template <class... Piece>
  void require(bool holds, const Piece&... otherwise) const {
    if (!holds) refuse(errc::invalid_argument, name_, ": ", otherwise...);
  }

  /// Makes the arguments current on the device, and calls `give_work(operation)`.
  void run(const queue& where, const auto& give_work) {
    queue_call running(where, name_, std::span(footprints_, count_));
    give_work(running);
    running.finish();
  }

 private:
  const footprint& add(const tensor& given, const char* name, int rank, required_type type);
  [[noreturn]] void refuse_shape(const footprint& memory, std::span<const index_t> needed,
                                 const char* because) const;

  spanwise::detail::ieee_mode mode_;
  const char* name_;
  footprint footprints_[6];
  std::size_t count_ = 0;
};

inline bool is_given(const input& optional) {
  return internals::contents(optional).memory.rank > 0;
}

/// For messages.
std::string text_of(float value);

}  // namespace spanwise::ternary::detail
