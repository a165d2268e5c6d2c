#include "src/interfaces/blas/gpu.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <climits>
#include <cstdio>
#include <cstring>

#include <spanwise/config.hpp>

#include "src/interfaces/blas/cpus.hpp"
#include "src/interfaces/blas/settings.hpp"
#include "src/operations/blas/host/platform.hpp"

namespace spanwise::detail::blas {
namespace {

constexpr const char* slower_way = "the CPU for large BLAS products";

/// The process that first asked for the GPU. Its children can use neither the driver nor our locks.
constinit std::atomic<pid_t> owner = 0;
constinit std::atomic<bool> is_exiting = false, has_warned = false;

/// While it lives, libspanwise may run on this thread. LLVM's OpenMP takes the thread's CPUs for
/// the process's and may pin it, and planners raise flags that are not the product's.
class guest_scope {
 public:
  explicit guest_scope(const cpu_set& process) {
    process.apply_to(pthread_self());
    std::feholdexcept(&environment_);
  }
  ~guest_scope() {
    std::fesetenv(&environment_);
    own_.apply_to(pthread_self());
  }
  guest_scope(const guest_scope&) = delete;
  guest_scope& operator=(const guest_scope&) = delete;

 private:
  cpu_set own_ = cpu_set::of_thread(0);
  std::fenv_t environment_;
};

/// libblas.so.3 lies two folders below libspanwise, and may have been loaded through a link.
std::string core_above_this_file() {
  Dl_info own{};
  char path[PATH_MAX];
  if (dladdr(&owner, &own) == 0 || realpath(own.dli_fname, path) == nullptr)
    return SPANWISE_CORE_SONAME;
  return std::string(path, std::strrchr(path, '/')) + "/../../" SPANWISE_CORE_SONAME;
}

/// libspanwise and a queue for GPU 0, as far as they could be had.
struct connection {
  connection() {
    const guest_scope scope(cpus);
    // LLVM 19's OpenMP aborts on an empty or huge count, also in each child of a later fork.
    if (!thread_count_in("OMP_NUM_THREADS")) unsetenv("OMP_NUM_THREADS");
    void* library = dlopen(SPANWISE_CORE_SONAME, RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
      failure = dlerror();
      library = dlopen(core_above_this_file().c_str(), RTLD_NOW | RTLD_LOCAL);
      if (library == nullptr) return;
    }
    const auto* found = static_cast<const gpu_service*>(dlsym(library, gpu_service_symbol));
    if (found == nullptr || std::string_view(found->version) != SPANWISE_VERSION) {
      failure = SPANWISE_CORE_SONAME " is not of this BLAS library's version, " SPANWISE_VERSION;
      return;
    }
    service = found;
    if (service->create_queue(SPANWISE_GPU, 0, &queue) != SPANWISE_OK)
      failure = service->last_error();
    // What was loaded just now is destroyed before the program's own globals, which may call BLAS.
    std::atexit([] { is_exiting = true; });
  }

  cpu_set cpus = cpu_set::of_process();
  const gpu_service* service = nullptr;
  spanwise_queue* queue = nullptr;
  std::string failure;
};

const connection& the_connection() {
  static const connection* const opened = new connection;
  return *opened;
}

/// Without `service`, the program's warning handler is out of reach.
void settle_for_cpu(const char* routine, const gpu_service* service, const std::string& cause) {
  if (service != nullptr) {
    if (service->fall_back(slower_way, cause.c_str()) != SPANWISE_OK)
      stop(routine, service->last_error());
  } else if (the_settings().is_strict) {
    stop(routine, cause + "; SPANWISE_STRICT=1 forbids falling back to " + slower_way);
  } else if (!has_warned.exchange(true)) {
    std::fprintf(stderr, "spanwise: warning: %s; falling back to %s\n", cause.c_str(), slower_way);
  }
}

}  // namespace

bool has_gpu(const char* routine) {
  if (is_exiting) return false;
  const pid_t process = getpid();
  if (pid_t first = 0; !owner.compare_exchange_strong(first, process) && first != process) {
    settle_for_cpu(routine, nullptr, "a forked process cannot use its parent's GPU");
    return false;
  }
  const connection& gpu = the_connection();
  if (gpu.queue != nullptr) return true;
  if (the_settings().device == placement::gpu) stop(routine, gpu.failure);
  if (!has_warned) settle_for_cpu(routine, gpu.service, gpu.failure);
  has_warned = true;
  return false;
}

bool run_on_gpu(const char* routine, const gpu_work& work) {
  const connection& gpu = the_connection();
  const guest_scope scope(gpu.cpus);
  const spanwise_status status = work(*gpu.service, gpu.queue);
  if (status == SPANWISE_OK) return true;
  if (status != SPANWISE_OUT_OF_MEMORY || the_settings().device == placement::gpu)
    stop(routine, gpu.service->last_error());
  settle_for_cpu(routine, gpu.service, gpu.service->last_error());
  return false;
}

}  // namespace spanwise::detail::blas
