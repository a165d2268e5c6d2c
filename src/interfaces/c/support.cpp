#include "src/interfaces/c/support.hpp"

#include <cstdio>
#include <new>

#include <spanwise/warnings.hpp>

namespace spanwise::detail {
namespace {

// A plain array: storing a message cannot fail, and it is still there while destructors run.
thread_local char last_error[1024];

spanwise_status report(errc code, const char* message) {
  std::snprintf(last_error, sizeof last_error, "%s", message);
  return static_cast<spanwise_status>(code);
}

footprint footprint_without_axes(const c_arguments& arguments, const void* data, spanwise_type type,
                                 spanwise_memory memory, use purpose, const char* name) {
  footprint result{};
  result.kind = arguments.enumerator(memory, SPANWISE_DEVICE, name, "->memory") == SPANWISE_DEVICE
                    ? memory_kind::device
                    : memory_kind::host;
  result.foreign = data;
  result.element_bytes = size_of(arguments.type_of(type, name));
  result.purpose = purpose;
  result.name = name;
  const bool is_complex = type == SPANWISE_C64 || type == SPANWISE_C32;
  const index_t alignment = result.element_bytes / (is_complex ? 2 : 1);
  // Sound: the integer is only inspected.
  if (const index_t excess = reinterpret_cast<std::intptr_t>(data) % alignment)
    refuse(errc::invalid_argument, arguments.function, ": ", name, "->data is ", excess,
           " bytes past a multiple of its ", is_complex ? "parts'" : "element", " size, ",
           alignment);
  return result;
}

void add_axis(footprint& memory, index_t extent, index_t stride) {
  memory.extents[memory.rank] = extent;
  memory.strides[memory.rank++] = stride;
}

}  // namespace

spanwise_status report_current_exception() noexcept {
  try {
    throw;
  } catch (const error& failure) {
    return report(failure.code(), failure.what());
  } catch (const std::bad_alloc&) {
    return report(errc::out_of_memory, "out of host memory");
  } catch (const std::exception& failure) {
    return report(errc::internal, failure.what());
  } catch (...) {
    return report(errc::internal, "an exception of unknown type");
  }
}

footprint c_arguments::footprint_of(const spanwise_vector* vector, use purpose,
                                    const char* name) const {
  const spanwise_vector& given = required(vector, name);
  footprint result =
      footprint_without_axes(*this, given.data, given.type, given.memory, purpose, name);
  add_axis(result, given.size, given.stride);
  return result;
}

footprint c_arguments::footprint_of(const spanwise_matrix* matrix, use purpose,
                                    const char* name) const {
  const spanwise_matrix& given = required(matrix, name);
  footprint result =
      footprint_without_axes(*this, given.data, given.type, given.memory, purpose, name);
  if (given.batches != 1) add_axis(result, given.batches, given.batch_stride);
  add_axis(result, given.rows, given.row_stride);
  add_axis(result, given.columns, given.column_stride);
  return result;
}

void c_arguments::require_type(spanwise_type type, const char* name, element_type needed) const {
  if (type_of(type, name) != needed)
    refuse(errc::invalid_argument, function, ": ", name, " is ", name_of(type_of(type, name)),
           ", but the other arguments need ", name_of(needed));
}

}  // namespace spanwise::detail

const char* spanwise_last_error() { return spanwise::detail::last_error; }

const char* spanwise_version() { return SPANWISE_VERSION; }

spanwise_status spanwise_set_warning_handler(spanwise_warning_handler handler, void* context) {
  return spanwise::detail::with_status([=] {
    spanwise::warning_handler wrapped;
    if (handler != nullptr)
      wrapped = [=](const std::string& message) { handler(message.c_str(), context); };
    spanwise::set_warning_handler(std::move(wrapped));
  });
}
