#include "src/runtime/queue_state.hpp"

namespace spanwise::detail {

queue_state::queue_state(device_info description, std::unique_ptr<executor> opened)
    : info(std::move(description)), device(std::move(opened)), pool(memory_pool::of(info)) {
  const entered_device entered(*device);
  control = static_cast<control_block*>(device->allocate(sizeof(control_block)));
  if (control == nullptr)
    refuse(errc::out_of_memory, "cannot allocate the ", sizeof(control_block),
           " bytes that a queue needs on ", device_name());
  try {
    device->fill_zero(control, offsetof(control_block, arena));
  } catch (...) {
    device->release(control);
    throw;
  }
}

queue_state::~queue_state() {
  clean_up_on(*device, [this] {
    device->release(control);
    if (trace) trace->write_all();
  });
  // Even if the driver is gone, the pool must not keep a pointer to this queue's executor.
  const auto forget = [this] { pool.release_kept(device.get()); };
  if (!clean_up_on(*device, forget)) forget();
}

void queue_state::release(void* memory) noexcept {
  const auto give_back = [&] { pool.release(*device, memory); };
  if (!clean_up_on(*device, give_back)) give_back();  // For the pool's accounts.
}

void queue_state::upload(void* to, const void* from, std::size_t bytes, const label& cause) {
  traced(trace.get(), {activity::upload, cause, bytes}, [&] { device->upload(to, from, bytes); });
  counters.bytes_to_device += static_cast<std::int64_t>(bytes);
}

void queue_state::upload_rows(std::byte* to, const std::byte* from, const byte_rows& rows,
                              const label& cause) {
  const std::size_t bytes = rows.count * rows.bytes;
  traced(trace.get(), {activity::upload, cause, bytes},
         [&] { device->upload_rows(to, from, rows); });
  counters.bytes_to_device += static_cast<std::int64_t>(bytes);
}

void queue_state::download(void* to, const void* from, std::size_t bytes, const label& cause) {
  traced(trace.get(), {activity::download, cause, bytes},
         [&] { device->download(to, from, bytes); });
  counters.bytes_to_host += static_cast<std::int64_t>(bytes);
}

void queue_state::wait() {
  refuse_while_recording("wait, as reading an array on the host does");
  device->wait();
  if (trace) trace->write_all();
  if (const std::optional<error> failure = faults.collect(*device)) throw error(*failure);
}

void queue_state::refuse_while_recording(const char* action) const {
  if (recording != nullptr)
    refuse(errc::invalid_argument, "a queue that is recording cannot ", action,
           "; do that before or after");
}

}  // namespace spanwise::detail
