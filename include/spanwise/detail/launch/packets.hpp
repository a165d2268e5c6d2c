// A GPU thread's copy of the elements of several items, which it moves in wide accesses.
#pragma once

#include <spanwise/detail/launch/bound.hpp>
#include <spanwise/offload/gpu.hpp>

namespace spanwise::detail {

/// The most that one load or store moves.
inline constexpr std::size_t widest_access = 16;

/// The widest access that divides `bytes`.
constexpr std::size_t access_for(std::size_t bytes) {
  return std::size_t{1} << __builtin_ctzll(bytes | widest_access);
}

#if SPANWISE_DETAIL_GPU_PASS

/// For an argument that is not split into elements, and so is used as it is.
template <class Bound, int Width>
struct packet_of {
  SPANWISE_DETAIL_INLINE packet_of(const Bound& /*bound*/, const auto& /*items*/) {}
  SPANWISE_DETAIL_INLINE const Bound& front(const Bound& bound) { return bound; }
  SPANWISE_DETAIL_INLINE void rotate() {}
  SPANWISE_DETAIL_INLINE void store(int /*length*/) const {}
};

/// The body always gets the front element, and the packet then rotates. So the loop over items
/// needs no index into the packet, and the optimiser is free not to unroll a large body.
template <class Bound, int Width>
  requires Bound::is_element
struct packet_of<Bound, Width> {
  using element_type = typename Bound::element_type;

  /// The elements of `items` must be evenly spaced.
  SPANWISE_DETAIL_INLINE packet_of(const Bound& bound, const auto& items) {
    element_type* const data = gpu::in_global_memory(bound.pointer());
    first_ = &bound.get(data, items[0]);
    step_ = &bound.get(data, items[1]) - first_;
    is_wide_ = items.length == Width && (Width == 1 || step_ == 1) &&
               __builtin_bit_cast(std::uintptr_t, first_) % access == 0;
    if (is_wide_) {
      move_wide<false>();
    } else {
      move_each<false>(items.length);
    }
  }

  SPANWISE_DETAIL_INLINE bound_in_register<Bound> front(const Bound& bound) {
    // Sound: these are the bytes of an element, with its alignment, in a type that may alias.
    return {{}, bound, reinterpret_cast<element_type*>(&values_[0])};
  }

  SPANWISE_DETAIL_INLINE void rotate() {
    const bytes done = values_[0];
#pragma unroll
    for (int i = 0; i + 1 < Width; ++i) values_[i] = values_[i + 1];
    values_[Width - 1] = done;
  }

  SPANWISE_DETAIL_INLINE void store(int length) {
    if constexpr (Bound::writes_element) is_wide_ ? move_wide<true>() : move_each<true>(length);
  }

 private:
  static constexpr std::size_t size = sizeof(element_type), access = access_for(Width * size);
  static constexpr std::size_t word_size = access < 4 ? access : 4;
  using word = std::conditional_t<word_size == 4, std::uint32_t,
                                  std::conditional_t<word_size == 2, std::uint16_t, std::uint8_t>>;
  typedef word wide __attribute__((vector_size(access), may_alias));
  struct [[gnu::may_alias]] bytes {
    alignas(element_type) unsigned char values[size];
  };

  template <bool Stores>
  SPANWISE_DETAIL_INLINE void move_wide() {
    auto* const in_memory = static_cast<wide*>(const_cast<void*>(static_cast<const void*>(first_)));
    wide held[Width * size / access];
    if constexpr (Stores) __builtin_memcpy(held, values_, sizeof held);
#pragma unroll
    for (std::size_t i = 0; i < Width * size / access; ++i)
      Stores ? in_memory[i] = held[i] : held[i] = in_memory[i];
    if constexpr (!Stores) __builtin_memcpy(values_, held, sizeof held);
  }

  template <bool Stores>
  SPANWISE_DETAIL_INLINE void move_each(int length) {
    // `#pragma unroll` would warn where LLVM has made a copy of bytes out of this loop.
    [&]<std::size_t... I>(std::index_sequence<I...>) SPANWISE_DETAIL_INLINE {
      (move_one<Stores>(I, length), ...);
    }(std::make_index_sequence<Width>{});
  }

  template <bool Stores>
  SPANWISE_DETAIL_INLINE void move_one(int i, int length) {
    if (i >= length) return;
    if constexpr (Stores) {
      __builtin_memcpy(static_cast<void*>(first_ + i * step_), &values_[i], size);
    } else {
      __builtin_memcpy(&values_[i], first_ + i * step_, size);
    }
  }

  element_type* first_;
  index_t step_;
  bool is_wide_;
  bytes values_[Width] = {};
};

#endif

}  // namespace spanwise::detail
