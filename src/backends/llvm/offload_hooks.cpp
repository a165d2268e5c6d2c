// spanwise::spanwise links with --wrap for three of libomptarget's entry points, so that the calls
// which Clang generates arrive here. Regions that are not ours pass straight through.
#include "src/backends/llvm/offload_hooks.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>
#include <string_view>
#include <utility>

#include <spanwise/detail/memory/dispatch.hpp>
#include <spanwise/detail/memory/open_loan.hpp>

#include "src/runtime/queue/queue_state.hpp"

namespace spanwise::detail {
namespace {

// The records of LLVM 19, from offload/include/Shared/APITypes.h.
struct offload_entry {
  void* address;
  const char* name;
  std::size_t size;
  std::int32_t flags, data;
};
struct offload_image {
  const unsigned char *begin, *end;
  offload_entry *entries_begin, *entries_end;
};
struct offload_binary {
  std::int32_t image_count;
  offload_image* images;
  offload_entry *entries_begin, *entries_end;
};
struct kernel_arguments {
  std::uint32_t version, count;
  void **bases, **values;
};

/// libomptarget never forgets a binary. It reads a closed library's images again whenever another
/// is opened, and mistakes a later library at the same address for it. So it gets one of these.
class lasting_copy {
 public:
  explicit lasting_copy(const offload_binary& original)
      : entries_(original.entries_begin, original.entries_end) {
    entries_.reserve(1);  // Their address is the binary's key, even if there are none.
    offload_entry *const begin = entries_.data(), *const end = begin + entries_.size();
    for (const offload_image& image : std::span(original.images, original.image_count)) {
      const auto& code = code_.emplace_back(image.begin, image.end);
      images_.push_back({code.data(), code.data() + code.size(), begin, end});
    }
    binary = {original.image_count, images_.data(), begin, end};
  }

  offload_binary binary{};

 private:
  std::vector<offload_entry> entries_;
  std::list<std::vector<unsigned char>> code_;
  std::vector<offload_image> images_;
};

bool is_in_main_program(void* address) {
  Dl_info unused;
  void* object = nullptr;
  return dladdr1(address, &unused, &object, RTLD_DL_LINKMAP) != 0 &&
         static_cast<const link_map*>(object)->l_prev == nullptr;
}

bool is_in_ternary_library(void* address) {
  Dl_info place;
  return dladdr(address, &place) != 0 &&
         std::string_view(place.dli_fname).find("libspanwise_ternary.so") != std::string_view::npos;
}

struct registry {
  struct item {
    const offload_binary* binary;
    std::uint64_t serial;
    offload_binary* given_to_libomptarget;
  };

  std::mutex mutex;
  std::vector<item> binaries;
  std::list<lasting_copy> copies;
  std::vector<offload_binary*> deferred;  ///< spanwise's own; see `register_own_kernels`.
  bool defers = offload_layouts_are_known;
  std::uint64_t registered = 0;
  std::atomic<std::uint64_t> closed = 0;
};

// Never destroyed: libraries register before our statics exist, and unregister after they are gone.
registry& the_registry() {
  static auto* const instance = new registry;
  return *instance;
}

std::vector<device_image> images_of(const offload_binary& binary) {
  std::vector<device_image> images;
  for (const offload_image& image : std::span(binary.images, binary.image_count))
    images.emplace_back(image.begin, image.end);
  return images;
}

thread_local region_launch* pending_launch = nullptr;

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
extern "C" {

void __tgt_rtl_init();
void __real___tgt_register_lib(void* binary);
void __real___tgt_unregister_lib(void* binary);
int __real___tgt_target_kernel(void* location, std::int64_t device, int teams, int threads,
                               void* region_id, void* arguments);

SPANWISE_API void __wrap___tgt_register_lib(void* binary) {
  auto* const original = static_cast<offload_binary*>(binary);
  offload_binary* given = original;
  const bool is_in_library = !is_in_main_program(binary);
  const bool is_ternary = is_in_ternary_library(binary);
  {
    registry& known = the_registry();
    const std::lock_guard lock(known.mutex);
    if (known.defers && (known.registered == 0 || is_ternary)) {  // The first is libspanwise.
      known.deferred.push_back(std::exchange(given, nullptr));
    } else if (offload_layouts_are_known && is_in_library) {
      given = &known.copies.emplace_back(*original).binary;
    }
    known.binaries.push_back({original, ++known.registered, given});
  }
  // Even omp_get_num_devices needs the runtime's own state, which this makes without any driver.
  if (given == nullptr) return __tgt_rtl_init();
  register_own_kernels();
  __real___tgt_register_lib(given);
}

SPANWISE_API void __wrap___tgt_unregister_lib(void* binary) {
  {
    registry& known = the_registry();
    const std::lock_guard lock(known.mutex);
    const auto found = std::ranges::find(known.binaries, binary, &registry::item::binary);
    binary = found->given_to_libomptarget;
    known.binaries.erase(found);
    ++known.closed;
  }
  // Our own stay registered: they are never closed, and at exit the driver may have gone first.
  if (binary != nullptr) __real___tgt_unregister_lib(binary);
}

SPANWISE_API int __wrap___tgt_target_kernel(void* location, std::int64_t device, int teams,
                                            int threads, void* region_id, void* arguments) {
  region_launch* const launch = std::exchange(pending_launch, nullptr);
  if (launch == nullptr) {
    open_loan::resume_all();
    return __real___tgt_target_kernel(location, device, teams, threads, region_id, arguments);
  }
  launch->intercepted = true;
  try {
    queue_call& call = launch->call;
    const region_call region{
        location,      device, teams, threads, region_id, arguments, launch->may_split_teams,
        call.team_size};
    if (call.declines_heavy_kernel && call.state().device->is_heavy(region)) {
      call.declines_heavy_kernel = false;
    } else {
      call.state().device->launch(region, launch->scratch_bytes);
    }
  } catch (...) {
    launch->failure = std::current_exception();
  }
  return 0;  // Anything else would make the caller run the region on the host.
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)

void register_own_kernels() {
  static std::once_flag once;
  std::call_once(once, [] {
    registry& known = the_registry();
    std::unique_lock lock(known.mutex);
    known.defers = false;  // So the list changes no more.
    lock.unlock();
    for (offload_binary* const own : known.deferred) __real___tgt_register_lib(own);
  });
}

void launch_through_libomptarget(const region_call& call) {
  if (__real___tgt_target_kernel(call.location, call.openmp_device, call.teams, call.threads,
                                 call.region_id, call.arguments) != 0)
    refuse(errc::device_failure, "libomptarget could not run it on OpenMP device ",
           call.openmp_device, "; LIBOMPTARGET_INFO=-1 shows why");
}

registered_kernel find_kernel(void* region_id) {
  registry& known = the_registry();
  const std::lock_guard lock(known.mutex);
  for (const auto& [binary, serial, given] : known.binaries)
    for (const offload_entry& entry : std::span(binary->entries_begin, binary->entries_end))
      if (entry.address == region_id)
        return registered_kernel{entry.name, serial, images_of(*binary)};
  refuse(errc::no_image, "its program or library registered no device image");
}

std::vector<device_image> own_images() {
  // Whatever else calls the hooks depends on this library, so it is initialised later.
  registry& known = the_registry();
  const std::lock_guard lock(known.mutex);
  return images_of(*known.binaries.at(0).binary);
}

bool is_registered(std::uint64_t binary_serial) {
  registry& known = the_registry();
  const std::lock_guard lock(known.mutex);
  return std::ranges::any_of(known.binaries,
                             [=](const auto& item) { return item.serial == binary_serial; });
}

std::uint64_t closed_binaries() { return the_registry().closed; }

std::span<void*> parameters_of(const region_call& call) {
  const auto& arguments = *static_cast<const kernel_arguments*>(call.arguments);
  return {arguments.values, arguments.count};
}

region_launch::region_launch(queue_call& owner, std::size_t team_scratch_bytes, bool may_split)
    : call(owner), scratch_bytes(team_scratch_bytes), may_split_teams(may_split) {
  pending_launch = this;
}

region_launch::~region_launch() { pending_launch = nullptr; }

int region_launch::openmp_device() const { return call.state().device->openmp_device(); }

void region_launch::keep_exception(region_launch* launch, index_t block_begin) noexcept {
  launch->thrown_by_body.keep(block_begin);
}

void region_launch::confirm() const {
  thrown_by_body.rethrow();
  if (!intercepted)
    refuse(errc::no_image, call.name().text(),
           ": its source was not compiled and linked for offload; link its target to "
           "spanwise::spanwise");
  try {
    if (failure) std::rethrow_exception(failure);
  } catch (const error& cause) {
    refuse(cause.code(), call.name().text(), ": ", cause.what());
  }
}

}  // namespace spanwise::detail
