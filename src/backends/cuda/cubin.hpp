// The little that spanwise reads from a cubin's ELF header.
#pragma once

#include <elf.h>

#include <cstring>
#include <optional>
#include <span>

namespace spanwise::detail::cuda {

struct cubin_header {
  int compute_capability;  ///< 90 for sm_90.
  /// CUDA 13's ptxas writes a header that libomptarget 20 and older rejects, with no message.
  bool is_from_cuda_13;

  /// A cubin runs on its own architecture and on later minor versions of it.
  bool runs_on(int device_capability) const {
    return compute_capability / 10 == device_capability / 10 &&
           compute_capability <= device_capability;
  }
};

inline std::optional<cubin_header> read_cubin_header(std::span<const unsigned char> image) {
  Elf64_Ehdr header;
  if (image.size() < sizeof header) return std::nullopt;
  std::memcpy(&header, image.data(), sizeof header);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_machine != EM_CUDA)
    return std::nullopt;
  const bool newer = header.e_ident[EI_ABIVERSION] >= 8;
  return cubin_header{static_cast<int>(header.e_flags >> (newer ? 8 : 0) & 0xff), newer};
}

}  // namespace spanwise::detail::cuda
