// Which arguments of fused kernels give each item the same chunk.
#pragma once

#include <spanwise/detail/memory/queue_call.hpp>

namespace spanwise::detail {

/// Equal for two splits that divide one part alike. The default is equal to nothing.
struct split_identity {
  template <class Splitter, class Value>
  static inline char tag;

  template <class View, class Splitter>
  static split_identity of(const Splitter& splitter) {
    split_identity result;
    // Padding could make equal splitters differ, so such a type is never taken as equal.
    constexpr bool is_unpadded = std::has_unique_object_representations_v<Splitter> ||
                                 requires { requires Splitter::is_unpadded; };
    constexpr bool has_bytes = is_unpadded && sizeof splitter <= sizeof bytes;
    if constexpr (has_bytes || std::is_empty_v<Splitter>)
      result.type = &tag<Splitter, typename View::value_type>;
    if constexpr (has_bytes) __builtin_memcpy(result.bytes.data(), &splitter, sizeof splitter);
    return result;
  }

  const void* type = nullptr;
  std::array<unsigned char, 128> bytes{};
};

struct fused_argument {
  split_identity split;
  int footprints;  ///< For a split: its memory, then its list if it has one.
};

/// Makes footprints that are split alike twins, and gives the first the purpose of them all. Fills
/// in `fused_bodies::writers`. Any other sharing of written memory is left to be refused as an
/// overlap.
SPANWISE_API void link_fused_arguments(std::span<const std::size_t> counts,
                                       std::span<const fused_argument> arguments,
                                       std::span<footprint> footprints, std::int16_t* writers);

[[noreturn]] SPANWISE_API void refuse_fusion(const label& name,
                                             std::span<const index_t> first_items,
                                             std::span<const index_t> items, std::size_t kernel);

}  // namespace spanwise::detail
