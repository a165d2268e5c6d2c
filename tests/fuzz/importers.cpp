// libFuzzer's entry point. The first bytes choose a layout, a shape and a scale, and the rest are
// the tensor. Chance alone would rarely give a valid size, so a flag asks for one.
#include <cstdlib>

#include "tests/operations/ternary/checkpoints.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const spanwise::queue q(spanwise::backend::cpu);
  struct {
    std::uint8_t kind, flags;
    std::int8_t n, k;
    std::uint8_t n_shift, k_shift;
    float scale;
  } header;
  if (size < sizeof header) return 0;
  std::memcpy(&header, data, sizeof header);
  const auto* const first = reinterpret_cast<const std::byte*>(data);
  checkpoints::tensor tensor{static_cast<checkpoints::layout>(header.kind % checkpoints::layouts),
                             spanwise::index_t{header.n} << header.n_shift % 64,
                             spanwise::index_t{header.k} << header.k_shift % 64,
                             header.scale,
                             {first + sizeof header, first + size}};
  if (const auto needed = tensor.size()) {
    if (tensor.n > 1 << 16) return 0;  // With no columns it is valid, and only slow.
    const std::byte zeros = tensor.code_of_zero() == 1 ? std::byte{0x55} : std::byte{0xaa};
    if ((header.flags & 1) != 0 && *needed <= 1 << 12) tensor.bytes.resize(*needed, zeros);
  }
  if (!tensor.importer_agrees(q)) std::abort();
  return 0;
}
