// What spanwise learns and does by standing between compiled target regions and libomptarget.
#pragma once

#include <cstdint>
#include <span>

#include "src/runtime/queue/executor.hpp"

namespace spanwise::detail {

/// Whether the layouts of this LLVM's registration records are known. If not, nothing after
/// `launch_through_libomptarget` may be used.
#ifdef __clang__
inline constexpr bool offload_layouts_are_known = __clang_major__ == 19;
#else
inline constexpr bool offload_layouts_are_known = false;
#endif

/// Until this is called, libomptarget may count no device. It starts the GPU's driver, which must
/// not happen while spanwise's libraries load: a CPU program should not pay for it, and
/// compute-sanitizer is not ready then.
void register_own_kernels();

/// Runs the region and waits for it. Throws where the compiler's code would fall back to the host.
void launch_through_libomptarget(const region_call& call);

using device_image = std::span<const unsigned char>;

struct registered_kernel {
  const char* name;
  std::uint64_t binary_serial;       ///< Never reused, unlike a closed library's addresses.
  std::vector<device_image> images;  ///< One for each architecture.
};

/// Throws if no binary has this region.
registered_kernel find_kernel(void* region_id);

/// The images in libspanwise itself.
std::vector<device_image> own_images();

bool is_registered(std::uint64_t binary_serial);

/// Rises whenever a library is closed, after which its region ids may name other kernels.
std::uint64_t closed_binaries();

/// The values of the region's parameters, each one word.
std::span<void*> parameters_of(const region_call& call);

}  // namespace spanwise::detail
