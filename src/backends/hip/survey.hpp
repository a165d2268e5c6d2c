// Which AMD GPUs both HIP and libomptarget can use.
#pragma once

#include "src/runtime/queue/executor.hpp"

namespace spanwise::detail {

accelerator_survey survey_hip_devices();

}  // namespace spanwise::detail
