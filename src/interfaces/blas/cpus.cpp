#include "src/interfaces/blas/cpus.hpp"

#include <dirent.h>
#include <dlfcn.h>
#include <strings.h>
#include <unistd.h>

#include <cstdlib>
#include <vector>

#include "src/interfaces/blas/settings.hpp"

namespace spanwise::detail::blas {
namespace {

/// LLVM's OpenMP pins a thread when that first uses it, which is usually later than this.
const cpu_set cpus_at_load = cpu_set::of_thread(0);

bool openmp_may_pin_threads() {
  const std::string binding = variable("OMP_PROC_BIND");
  if (!variable("KMP_AFFINITY").empty()) return true;
  if (!binding.empty()) return strcasecmp(binding.c_str(), "false") != 0;
  return !variable("OMP_PLACES").empty() || !variable("GOMP_CPU_AFFINITY").empty();
}

template <class Function>
Function* function_in(void* library, const char* name) {
  return reinterpret_cast<Function*>(dlsym(library, name));  // Sound: OpenMP fixes the signatures.
}

/// GCC's OpenMP pins the first thread while it is loaded, so only it knows what there was before.
/// LLVM's may stand under the same name, and is not asked: that would start it, and pin this
/// thread.
cpu_set places_of_libgomp() {
  cpu_set cpus;
  void* const library = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return cpus;
  auto* const places = function_in<int()>(library, "omp_get_num_places");
  auto* const size_of_place = function_in<int(int)>(library, "omp_get_place_num_procs");
  auto* const list_place = function_in<void(int, int*)>(library, "omp_get_place_proc_ids");
  if (places != nullptr && dlsym(library, "kmp_get_affinity") == nullptr) {
    for (int place = 0; place < places(); ++place) {
      std::vector<int> members(static_cast<std::size_t>(size_of_place(place)));
      list_place(place, members.data());
      for (const int cpu : members) cpus.add(cpu);
    }
  }
  dlclose(library);
  return cpus;
}

cpu_set cpus_of_every_thread() {
  cpu_set cpus;
  DIR* const threads = opendir("/proc/self/task");
  if (threads == nullptr) return cpus;
  while (const dirent* thread = readdir(threads))
    cpus.add(cpu_set::of_thread(static_cast<int>(std::strtol(thread->d_name, nullptr, 10))));
  closedir(threads);
  return cpus;
}

}  // namespace

cpu_set cpu_set::of_thread(pid_t thread) {
  cpu_set cpus;
  sched_getaffinity(thread, sizeof cpus.words_, cpus.words_);
  return cpus;
}

cpu_set cpu_set::of_process() {
  cpu_set cpus = of_thread(0);
  cpus.add(of_thread(getpid()));
  if (!openmp_may_pin_threads()) return cpus;
  if (const cpu_set places = places_of_libgomp(); places.count() > 0) {
    cpus.add(places);
  } else {
    cpus.add(cpus_at_load);
    cpus.add(cpus_of_every_thread());
  }
  return cpus;
}

}  // namespace spanwise::detail::blas
