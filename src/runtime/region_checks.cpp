#include "src/runtime/region_checks.hpp"

#include "src/runtime/overlap.hpp"
#include "src/runtime/storage.hpp"

namespace spanwise::detail {
namespace {

std::string name_of(const region& memory) {
  return memory.name != nullptr ? memory.name : join({"argument ", memory.argument});
}

std::string shape_of(const region& memory) {
  std::string strides;
  for (int axis = 0; axis < memory.rank; ++axis)
    strides += join({axis == 0 ? "" : ", ", memory.strides[axis]});
  return join({"(extents ", extents_text(std::span(memory.extents).first(memory.rank)),
               "; strides ", strides, ")"});
}

template <class... Piece>
[[noreturn]] void refuse_region(errc code, const label& name, const region& memory,
                                const Piece&... pieces) {
  refuse(code, name.text(), ": ", name_of(memory), " ", shape_of(memory), " ", pieces...);
}

void check_sizes(const label& name, const region& memory) {
  index_t bytes = memory.element_bytes, last = 1;
  bool overflows = false;
  for (int axis = 0; axis < memory.rank; ++axis) {
    if (memory.extents[axis] < 0)
      refuse_region(errc::invalid_argument, name, memory, "has a negative extent");
    const index_t extent = larger(memory.extents[axis], 1);
    index_t reach = 0;
    overflows = overflows || __builtin_mul_overflow(bytes, extent, &bytes) ||
                __builtin_mul_overflow(extent - 1, memory.strides[axis], &reach) ||
                __builtin_add_overflow(last, reach, &last);
  }
  if (overflows || __builtin_mul_overflow(last, memory.element_bytes, &last))
    refuse_region(errc::overflow, name, memory, "has a size that overflows 64 bits");
  for (int axis = 0; axis < memory.rank; ++axis)
    if (memory.strides[axis] < 0)
      refuse_region(errc::invalid_argument, name, memory, "has a negative stride");
}

void check_place(queue_state& where, const label& name, const region& memory) {
  if (memory.kind == memory_kind::array) {
    const queue_state& home = memory.owner->last_queue();
    if (!home.shares_device_with(where))
      refuse_region(errc::wrong_device, name, memory, "belongs to ", home.device_name(),
                    ", but the queue is for ", where.device_name());
    return;
  }
  if (memory.foreign == nullptr)
    refuse_region(errc::invalid_argument, name, memory, "has a null pointer");
  if (memory.kind == memory_kind::host) return;
  if (const char* objection = where.device->objection_to(first_foreign_byte(memory)))
    refuse_region(errc::wrong_device, name, memory, "was passed as memory of ", where.device_name(),
                  ", but ", objection);
}

const char* verb_for(sharing found) {
  return found == sharing::some ? "overlaps " : "has strides too tangled to show it apart from ";
}

}  // namespace

std::string extents_text(std::span<const index_t> extents) {
  std::string text;
  for (const index_t extent : extents) text += join({text.empty() ? "" : " x ", extent});
  return text;
}

void check_regions(queue_state& where, const label& name, std::span<const region> regions) {
  for (const region& memory : regions) {
    check_sizes(name, memory);
    if (memory.kind == memory_kind::host && where.recording != nullptr)
      refuse_region(errc::invalid_argument, name, memory,
                    "is host memory, which cannot be recorded; use an array or a mirror");
    if (element_count(memory) != 0) check_place(where, name, memory);
  }
  for (const region& output : regions) {
    if (output.purpose == use::read || output.twin != nullptr || element_count(output) == 0)
      continue;
    if (const sharing found = sharing_within(output); found != sharing::none)
      refuse_region(errc::overlap, name, output, "is written, and ", verb_for(found), "itself");
    for (const region& other : regions) {
      if (&other == &output || other.twin != nullptr || !share_address_space(output, other) ||
          element_count(other) == 0)
        continue;
      if (const sharing found = sharing_between(output, other); found != sharing::none)
        refuse_region(
            errc::overlap, name, output, "is written, and ", verb_for(found), name_of(other), " ",
            shape_of(other), ", which is ", other.purpose == use::read ? "read" : "written too",
            other.fused_kernel == output.fused_kernel
                ? ""
                : "; fused, one item could use what another writes, so give both the same "
                  "split of the same part, or launch the kernels apart");
    }
  }
}

}  // namespace spanwise::detail
