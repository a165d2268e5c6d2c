#include "src/operations/ternary/call.hpp"

#include <cstdio>

namespace spanwise::ternary::detail {
namespace {

std::string shape_text(std::span<const index_t> extents) {
  std::string text;
  for (const index_t extent : extents)
    text += spanwise::detail::join({text.empty() ? "" : " x ", extent});
  return text;
}

}  // namespace

const footprint& call::add(const tensor& given, const char* name, int rank, required_type type) {
  footprint& memory = footprints_[count_++] = given.memory;
  memory.name = name;
  require(memory.rank > 0, name, " is missing");
  require(memory.rank <= rank, name, " has ", memory.rank, " axes; it may have ", rank, " at most");
  require(type ? given.type == *type : spanwise::detail::f32_or_narrower::contains(given.type),
          name, " is ", name_of(given.type), "; it must be ",
          type ? name_of(*type) : "f32, bf16 or f16");

  // Kernels round extents up and multiply them, also those of an argument with no elements.
  index_t count = 1;
  bool is_empty = false;
  for (const index_t extent : std::span(memory.extents, memory.rank)) {
    require(extent >= 0, name, " has the extent ", extent, ", which must not be negative");
    is_empty = is_empty || extent == 0;
    if (__builtin_mul_overflow(count, extent == 0 ? 1 : extent, &count) || count > index_t{1} << 47)
      refuse(errc::overflow, name_, ": the size of ", name, ", ",
             shape_text(std::span(memory.extents, memory.rank)), ", overflows 47 bits");
  }
  const int last = memory.rank - 1;
  require(is_empty || memory.extents[last] == 1 || memory.strides[last] == 1, name, " has stride ",
          memory.strides[last], " along its last axis; it must be 1");
  memory.strides[last] = 1;
  memory.unit_axis = last;
  return memory;
}

void call::refuse_shape(const footprint& memory, std::span<const index_t> needed,
                        const char* because) const {
  refuse(errc::invalid_argument, name_, ": ", memory.name, " is ",
         shape_text(std::span(memory.extents, memory.rank)), " but must be ", shape_text(needed),
         ", ", because);
}

std::string text_of(float value) {
  char text[32];
  std::snprintf(text, sizeof text, "%g", static_cast<double>(value));
  return text;
}

}  // namespace spanwise::ternary::detail
