// Loads the device images of target regions into HIP.
#pragma once

#include <hip/hip_runtime_api.h>

#include <spanwise/device.hpp>

namespace spanwise::detail::hip {

/// A region's kernel, from a module that all queues on the device share. The device must be the
/// current one.
hipFunction_t function_for(void* region_id, const device_info& device);

}  // namespace spanwise::detail::hip
