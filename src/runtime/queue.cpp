#include <spanwise/queue.hpp>

#include <strings.h>

#include <cstdlib>

#include "offload/probe.hpp"
#include "src/runtime/queue_state.hpp"

namespace spanwise {
namespace detail {

queue_state::queue_state(device_info description, std::unique_ptr<executor> opened)
    : info(std::move(description)), device(std::move(opened)) {
  const entered_device entered(*device);
  control = static_cast<control_block*>(allocate(sizeof(control_block)));
  device->fill_zero(control, offsetof(control_block, arena));
}

queue_state::~queue_state() {
  try {
    const entered_device entered(*device);
    device->release(control);
  } catch (const error&) {  // NOLINT(bugprone-empty-catch): the driver is gone, with its memory.
  }
}

std::string queue_state::device_name() const {
  return on_host() ? "the CPU" : join({to_string(info.kind), " device ", info.number});
}

void* queue_state::allocate(std::size_t bytes) {
  void* memory = device->allocate(bytes);
  if (memory == nullptr)
    refuse(errc::out_of_memory, "cannot allocate ", bytes, " bytes on ", device_name(),
           ", which has ", info.memory_bytes, " in all");
  return memory;
}

void queue_state::upload(void* to, const void* from, std::size_t bytes) {
  device->upload(to, from, bytes);
  counters.bytes_to_device += static_cast<std::int64_t>(bytes);
}

void queue_state::download(void* to, const void* from, std::size_t bytes) {
  device->download(to, from, bytes);
  counters.bytes_to_host += static_cast<std::int64_t>(bytes);
}

void queue_state::wait() {
  device->wait();
  if (const std::optional<error> failure = faults.collect(*device)) throw error(*failure);
}

namespace {

std::shared_ptr<queue_state> open_host_queue() {
  return std::make_shared<queue_state>(describe_host(), open_host());
}

std::shared_ptr<queue_state> open_accelerator_queue(backend kind, int number) {
  const accelerator_survey& found = accelerators();
  const std::string context = join({"cannot use ", to_string(kind), " device ", number, ": "});
  if (found.kind != backend::cpu && kind != backend::gpu && kind != found.kind)
    refuse(errc::no_device, context, "this build's accelerator back end is ",
           to_string(found.kind));
  // libomptarget still counts its devices then, but runs users' own regions on the host.
  const char* const policy = std::getenv("OMP_TARGET_OFFLOAD");
  if (found.kind != backend::cpu && policy != nullptr && strcasecmp(policy, "disabled") == 0)
    refuse(errc::no_device, context, "OMP_TARGET_OFFLOAD is set to ", policy);
  if (found.devices.empty()) refuse(errc::no_device, context, found.none_because);
  if (number >= std::ssize(found.devices))
    refuse(errc::no_device, context, "the visible devices are numbered 0 to ",
           found.devices.size() - 1);
  const device_info& device = found.devices[static_cast<std::size_t>(number)];
  if (!device.unusable_because.empty()) refuse(errc::no_image, context, device.unusable_because);
  return std::make_shared<queue_state>(device, open_accelerator(number));
}

}  // namespace
}  // namespace detail

queue::queue(backend kind, int device_number) {
  if (device_number < 0 || (kind == backend::cpu && device_number != 0))
    detail::refuse(errc::no_device, "there is no ", to_string(kind), " device ", device_number);
  if (kind == backend::cpu) {
    contents_ = detail::open_host_queue();
    return;
  }
  try {
    contents_ = detail::open_accelerator_queue(kind == backend::automatic ? backend::gpu : kind,
                                               device_number);
    detail::confirm_kernels_leave_host(*this);
    contents_->counters = {};
  } catch (const error& cause) {
    if (kind != backend::automatic) throw;
    contents_ = detail::open_host_queue();
    contents_->fallback_reason = cause.what();
  }
}

const device_info& queue::device() const { return contents_->info; }

const std::string& queue::fallback_reason() const { return contents_->fallback_reason; }

void queue::wait() const {
  const detail::held_queue held(*contents_);
  contents_->wait();
}

queue_counters queue::counters() const {
  const std::lock_guard lock(contents_->mutex);
  return contents_->counters;
}

void* queue::native_stream() const { return contents_->device->native_stream(); }

int queue::openmp_device() const { return contents_->device->openmp_device(); }

}  // namespace spanwise
