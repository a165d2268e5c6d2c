// The C interface's queues and memory.
#include "src/interfaces/c/support.hpp"
#include "src/runtime/call/footprint_checks.hpp"

using namespace spanwise;
using namespace spanwise::detail;

static_assert(SPANWISE_EMULATED == static_cast<int>(backend::emulated) &&
              SPANWISE_FALLBACK_REFUSED == static_cast<int>(errc::fallback_refused));

namespace {

void require_device_memory(const c_arguments& arguments, queue_state& state, const void* memory) {
  if (const char* objection = state.device->objection_to(memory))
    refuse(errc::wrong_device, arguments.function, ": the pointer is not memory of ",
           state.device_name(), ": ", objection);
}

void require_size(const c_arguments& arguments, std::size_t bytes) {
  if (bytes > max_bytes)
    refuse(errc::overflow, arguments.function, ": ", bytes, " bytes overflow ", max_bytes_text);
}

template <class Copy>
spanwise_status copy(const c_arguments& arguments, const spanwise_queue* queue, const void* device,
                     const void* host, std::size_t bytes, Copy enqueue) {
  return with_status([&] {
    queue_state& state = state_of(arguments.queue_of(queue));
    if (bytes == 0) return;
    require_size(arguments, bytes);
    arguments.required(static_cast<const std::byte*>(device), "device");
    arguments.required(static_cast<const std::byte*>(host), "host");
    const held_queue held(state);
    require_device_memory(arguments, state, device);
    enqueue(state);
    state.wait();
  });
}

}  // namespace

spanwise_status spanwise_queue_create(spanwise_backend kind, int32_t device_number,
                                      spanwise_queue** queue) {
  const c_arguments arguments{__func__};
  return with_status([&] {
    spanwise_queue*& result = arguments.required(queue, "queue");
    result = new spanwise_queue{spanwise::queue(
        arguments.enumerator(kind, backend::emulated, "", "backend"), device_number)};
  });
}

void spanwise_queue_destroy(spanwise_queue* queue) { delete queue; }

spanwise_status spanwise_queue_wait(const spanwise_queue* queue) {
  const c_arguments arguments{__func__};
  return with_status([&] { arguments.queue_of(queue).wait(); });
}

spanwise_status spanwise_queue_describe(const spanwise_queue* queue, spanwise_queue_info* info) {
  const c_arguments arguments{__func__};
  return with_status([&] {
    const spanwise::queue& where = arguments.queue_of(queue);
    const device_info& device = where.device();
    arguments.required(info, "info") = {static_cast<spanwise_backend>(device.kind), device.number,
                                        device.name.c_str(), where.fallback_reason().c_str(),
                                        where.native_stream()};
  });
}

spanwise_status spanwise_allocate(const spanwise_queue* queue, size_t bytes, void** memory) {
  const c_arguments arguments{__func__};
  return with_status([&] {
    queue_state& state = state_of(arguments.queue_of(queue));
    void*& result = arguments.required(memory, "memory");
    require_size(arguments, bytes);
    const held_queue held(state);
    result =
        bytes == 0 ? nullptr : state.allocate(bytes, arguments.function, reuse::by_driver_if_able);
  });
}

spanwise_status spanwise_free(const spanwise_queue* queue, void* memory) {
  const c_arguments arguments{__func__};
  return with_status([&] {
    queue_state& state = state_of(arguments.queue_of(queue));
    if (memory == nullptr) return;
    const held_queue held(state);
    require_device_memory(arguments, state, memory);
    if (!state.pool.release(*state.device, memory))
      refuse(errc::invalid_argument, arguments.function,
             ": the pointer is not from spanwise_allocate on ", state.device_name(),
             ", or has been freed already");
  });
}

spanwise_status spanwise_copy_to_device(const spanwise_queue* queue, void* device, const void* host,
                                        size_t bytes) {
  return copy({__func__}, queue, device, host, bytes, [&](queue_state& state) {
    state.upload(device, host, bytes, "spanwise_copy_to_device");
  });
}

spanwise_status spanwise_copy_to_host(const spanwise_queue* queue, void* host, const void* device,
                                      size_t bytes) {
  return copy({__func__}, queue, device, host, bytes, [&](queue_state& state) {
    state.download(host, device, bytes, "spanwise_copy_to_host");
  });
}
