#include "src/runtime/queue/queue_state.hpp"

#include "src/runtime/memory/packing.hpp"

namespace spanwise::detail {

queue_state::queue_state(device_info description, std::unique_ptr<executor> opened)
    : info(std::move(description)),
      device(std::move(opened)),
      pool(memory_pool::of(info)),
      faults(*this, *device) {
  const entered_device entered(*device);
  control = static_cast<control_block*>(device->allocate(sizeof(control_block)));
  if (control == nullptr)
    refuse(errc::out_of_memory, "cannot allocate the ", sizeof(control_block),
           " bytes that a queue needs on ", device_name());
  try {
    device->fill_zero(control, offsetof(control_block, arena));
    arena = {control->arena, control_block::arena_bytes};
    zeros = {control->zeros, control_block::zero_bytes};
    mailbox = {device->mailbox(), mailbox_bytes};
    faults.open(&control->faults, static_cast<unsigned*>(mailbox.take(sizeof(unsigned))));
  } catch (...) {
    device->release(control);
    throw;
  }
}

queue_state::~queue_state() {
  // Arrays that have moved on to other queues may still depend on this one's kernels.
  clean_up_on(*device, [this] {
    if (faults.is_watching()) collect_failures();
  });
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

void* queue_state::allocate(std::size_t bytes, const label& cause, reuse how) {
  if (fake.strikes(fake_failure::allocation))
    refuse(errc::out_of_memory, cause.text(), ": cannot allocate ", bytes, " bytes: ", faked);
  return naming_suspects([&] { return pool.allocate(*device, bytes, cause, how); });
}

void queue_state::fill_zero(void* memory, std::size_t bytes, const label& cause) {
  if (fake.strikes(fake_failure::copy))
    refuse(errc::device_failure, cause.text(), ": cannot clear ", bytes, " bytes: ", faked);
  naming_suspects([&] { device->fill_zero(memory, bytes); });
}

template <class Copy>
void queue_state::transfer(const activity& what, const Copy& copy) {
  if (fake.strikes(fake_failure::copy))
    refuse(errc::device_failure, what.cause.text(), ": cannot copy ", what.bytes,
           " bytes: ", faked);
  naming_suspects([&] { traced(trace.get(), what, copy); });
  (what.kind == activity::upload ? counters.bytes_to_device : counters.bytes_to_host) +=
      static_cast<std::int64_t>(what.bytes);
}

void queue_state::upload(void* to, const void* from, std::size_t bytes, const label& cause) {
  transfer({activity::upload, cause, bytes}, [&] { device->upload(to, from, bytes); });
}

void queue_state::upload_rows(std::byte* to, const std::byte* from, const byte_rows& rows,
                              const label& cause) {
  transfer({activity::upload, cause, rows.count * rows.bytes},
           [&] { device->upload_rows(to, from, rows); });
}

void queue_state::download(void* to, const void* from, std::size_t bytes, const label& cause) {
  transfer({activity::download, cause, bytes}, [&] { device->download(to, from, bytes); });
}

void queue_state::upload_packed(void* to, const footprint& packed, const footprint& from,
                                std::size_t bytes, const label& cause) {
  if (same_strides(from, packed)) return upload(to, first_foreign_byte(from), bytes, cause);
  std::vector<std::byte> elements(bytes);
  copy_elements(elements.data(), packed, first_foreign_byte(from), from);
  upload(to, elements.data(), bytes, cause);
  wait_for_device();
}

void queue_state::download_packed(const footprint& to, const void* from, const footprint& packed,
                                  std::size_t bytes, const label& cause) {
  std::vector<std::byte> elements(same_strides(to, packed) ? 0 : bytes);
  download(elements.empty() ? first_foreign_byte(to) : elements.data(), from, bytes, cause);
  wait_for_device();
  if (!elements.empty()) copy_elements(first_foreign_byte(to), to, elements.data(), packed);
}

void queue_state::before_launch(const label& name) {
  if (fake.strikes(fake_failure::launch))
    refuse(errc::device_failure, name.text(), ": cannot start: ", faked);
  if (!on_host() || fake.is_set()) unfinished.add(name);
  // It still runs, because later kernels may take their indices from it.
  if (fake.strikes(fake_failure::kernel)) has_faked_kernel_failure_ = true;
}

void queue_state::wait_for_device() {
  naming_suspects([this] {
    device->wait();
    if (std::exchange(has_faked_kernel_failure_, false))
      refuse(errc::device_failure, "work on ", device_name(), " failed: ", faked);
  });
  unfinished.clear();
}

void queue_state::collect_failures() {
  refuse_while_recording("wait, as reading an array on the host does");
  wait_for_device();
  faults.collect();
}

void queue_state::wait() {
  collect_failures();
  if (trace) trace->write_all();
  faults.throw_collected();
}

void queue_state::rethrow_with_suspects(const error& cause) {
  const std::lock_guard lock(mutex);
  if (cause.code() != errc::device_failure || unfinished.empty()) throw error(cause);
  refuse(cause.code(), cause.what(), "; launched since the last wait: ", unfinished.text());
}

void queue_state::refuse_while_recording(const char* action) const {
  if (recording != nullptr)
    refuse(errc::invalid_argument, "a queue that is recording cannot ", action,
           "; do that before or after");
}

}  // namespace spanwise::detail
