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

inline constexpr int packet_threads = 256;

/// A packet of structs takes several stores. Each would fill only parts of its sectors, so a warp
/// passes them through shared memory.
template <class Bound, int Width>
inline constexpr bool stores_through_scratch = false;
template <class Bound, int Width>
  requires(Bound::is_element && Bound::writes_element)
inline constexpr bool stores_through_scratch<Bound, Width> =
    Width * sizeof(typename Bound::element_type) >
    widest_access&& Width * sizeof(typename Bound::element_type) <= 144;

#if SPANWISE_DETAIL_GPU_PASS

/// An element in registers. Copies of it keep its alignment, which `memcpy` would lose.
template <class T>
struct [[gnu::may_alias]] bytes_of {
  alignas(T) unsigned char values[sizeof(T)];

  // Sound: both have the same size and alignment, T is trivially copyable, and this may alias.
  SPANWISE_DETAIL_INLINE static bytes_of& at(const T* element) {
    return *reinterpret_cast<bytes_of*>(const_cast<T*>(element));
  }
  // Sound: as above.
  SPANWISE_DETAIL_INLINE T* element() { return reinterpret_cast<T*>(this); }
};

/// For an argument that is not split into elements, and so is used as it is.
template <class Bound, int Width>
struct packet_of {
  SPANWISE_DETAIL_INLINE packet_of(const Bound& /*bound*/, const auto& /*items*/) {}
  SPANWISE_DETAIL_INLINE const Bound& front(const Bound& bound) { return bound; }
  SPANWISE_DETAIL_INLINE void rotate() {}
  SPANWISE_DETAIL_INLINE void store(int /*thread*/, bool /*fills_warp*/) const {}
};

/// The body always gets the front element, and the packet then rotates. So the loop over items
/// needs no index into the packet, and the optimiser is free not to unroll a large body.
template <class Bound, int Width>
  requires Bound::is_element
struct packet_of<Bound, Width> {
  using element_type = typename Bound::element_type;
  using bytes = bytes_of<std::remove_const_t<element_type>>;

  /// There must be `Width` items, with evenly spaced elements. The compiler drops the load of what
  /// the body replaces.
  SPANWISE_DETAIL_INLINE packet_of(const Bound& bound, const auto& items) {
    element_type* const data = gpu::in_global_memory(bound.pointer());
    if constexpr (Width > 1 && Bound::grid_type::rank > 1 && requires { items.step; }) {
      // A run has several items only if such memory is dense, and in their order.
      first_ = data + items.first;
      step_ = items.step;
    } else {
      first_ = &bound.get(data, items[0]);
      step_ = &bound.get(data, items[1]) - first_;
    }
    is_wide_ =
        (Width == 1 || step_ == 1) && __builtin_bit_cast(std::uintptr_t, first_) % access == 0;
    if (is_wide_) {
      wide held[accesses];
      for (int i = 0; i < accesses; ++i) held[i] = in_memory()[i];
      copy_packet(values_, held);
    } else {
#pragma unroll
      for (int i = 0; i < Width; ++i) values_[i] = bytes::at(first_ + i * step_);
    }
  }

  SPANWISE_DETAIL_INLINE bound_in_register<Bound> front(const Bound& bound) {
    return {{}, bound, values_[0].element()};
  }

  SPANWISE_DETAIL_INLINE void rotate() {
    const bytes done = values_[0];
#pragma unroll
    for (int i = 0; i + 1 < Width; ++i) values_[i] = values_[i + 1];
    values_[Width - 1] = done;
  }

  /// `fills_warp` says that all of the warp's threads are here, with wide packets end to end.
  SPANWISE_DETAIL_INLINE void store([[maybe_unused]] int thread, [[maybe_unused]] bool fills_warp) {
    if constexpr (Bound::writes_element) {
      wide held[accesses];
      copy_packet(held, values_);
      if constexpr (stores_through_scratch<Bound, Width>)
        if (fills_warp) return store_as_warp(held, thread);
      if (is_wide_) {
        for (int i = 0; i < accesses; ++i) in_memory()[i] = held[i];
      } else {
#pragma unroll
        for (int i = 0; i < Width; ++i) bytes::at(first_ + i * step_) = values_[i];
      }
    }
  }

 private:
  static constexpr std::size_t access = access_for(Width * sizeof(bytes));
  static constexpr int accesses = Width * sizeof(bytes) / access;
  using word = std::conditional_t<access >= 4, std::uint32_t,
                                  std::conditional_t<access == 2, std::uint16_t, std::uint8_t>>;
  typedef word wide __attribute__((vector_size(access), may_alias));

  /// After a plain copy LLVM would keep single bytes packed, and shift them all to rotate.
  SPANWISE_DETAIL_INLINE static void copy_packet(void* to, const void* from) {
    if constexpr (sizeof(bytes) == 1) {
      unsigned char each[Width];
      __builtin_memcpy(each, from, Width);
#pragma unroll
      for (int i = 0; i < Width; ++i)
        static_cast<unsigned char*>(to)[i] = static_cast<unsigned char>(gpu::opaque(each[i]));
    } else {
      __builtin_memcpy(to, from, Width * sizeof(bytes));
    }
  }

  SPANWISE_DETAIL_INLINE wide* in_memory() const {
    void* const first = &bytes::at(first_);
    return static_cast<wide*>(first);
  }

  SPANWISE_DETAIL_INLINE void store_as_warp(const wide (&held)[accesses], int thread) const {
    const int lane = thread % gpu::warp_size, own = lane * accesses,
              warps = (thread - lane) * accesses;
    std::byte* const room = gpu::team_storage<std::byte, access * accesses * packet_threads>();
    // Sound: team storage is aligned to 16 bytes, and `wide` may alias.
    wide* const staged = reinterpret_cast<wide*>(room) + warps;
    for (int i = 0; i < accesses; ++i) staged[own + i] = held[i];
    gpu::warp_barrier();
    for (int i = lane; i < lane + accesses * gpu::warp_size; i += gpu::warp_size)
      in_memory()[i - own] = staged[i];
    gpu::warp_barrier();
  }

  element_type* first_;
  index_t step_;
  bool is_wide_;
  bytes values_[Width];
};

#endif

}  // namespace spanwise::detail
