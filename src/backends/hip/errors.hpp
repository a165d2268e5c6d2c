// Turns HIP's statuses into spanwise's errors.
#pragma once

#include <hip/hip_runtime_api.h>

#include <spanwise/error.hpp>

namespace spanwise::detail::hip {

/// HIP also keeps a failure for the thread's next hipGetLastError, where the caller's own HIP code
/// would take it for its own.
inline hipError_t handled(hipError_t status) {
  if (status != hipSuccess) static_cast<void>(hipGetLastError());
  return status;
}

inline void check(hipError_t status, const char* action) {
  if (handled(status) != hipSuccess)
    refuse(status == hipErrorOutOfMemory ? errc::out_of_memory : errc::device_failure, action,
           " failed: ", hipGetErrorString(status));
}

/// For destructors: at exit the runtime may have shut down already.
inline void ignore(hipError_t status) { static_cast<void>(handled(status)); }

}  // namespace spanwise::detail::hip
